// What particular pages do.

// Files

on("dragover", ".drop", (zone, event) => {
  event.preventDefault();
  zone.classList.add("over");
});
on("dragleave", ".drop", (zone) => zone.classList.remove("over"));
on("drop", ".drop", (zone, event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const input = $("input", zone);
  input.files = event.dataTransfer.files;
  weigh(input);
  input.form.requestSubmit();
});
on("change", ".drop input", weigh);

function weigh(input) {
  const most = Number(input.dataset.megabytes), size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  input.setCustomValidity(size > most * 2 ** 20 ? `That is over ${most} MB. Send less at once.` : "");
}

on("submit", "form[data-confirm]", (form, event) => confirm(form.dataset.confirm) || event.preventDefault());
on("submit", "form[enctype]", (form) => {
  if (!$("progress", form)) form.append(make("progress", { ariaLabel: "Sending" }));
});
addEventListener("pageshow", () => $$("form[enctype] progress").forEach((bar) => bar.remove()));

// Reviewing from the keyboard: each key presses the control that carries it in `data-key`.

on("keydown", "[data-keys] > li", (item, event) => {
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const [next, previous] = [item.nextElementSibling, item.previousElementSibling];
  const neighbour = { j: next, ArrowDown: next, k: previous, ArrowUp: previous }[event.key];
  const control = $$("[data-key]", item).find((each) => each.dataset.key === event.key);
  if (neighbour || control) event.preventDefault();
  neighbour?.focus();
  if (!$("main").ariaBusy) control?.click();
});

// The map: tiles that give nearly the same subjects light up together, and arrow keys move between tiles.

function lightAlike(tile) {
  const alike = JSON.parse(tile?.dataset.alike ?? "[]");
  $$(".tile").forEach((each, i) => each.classList.toggle("near", alike.includes(i)));
}
for (const type of ["mouseover", "focusin"]) on(type, ".tile", lightAlike);
for (const type of ["mouseout", "focusout"]) on(type, ".tile", () => lightAlike());
on("keydown", ".tile", (tile, event) => {
  const tiles = $$(".tile"), side = Math.sqrt(tiles.length);
  const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: side, ArrowUp: -side }[event.key];
  if (!step) return;
  event.preventDefault();
  tiles[tiles.indexOf(tile) + step]?.focus();
});

// The SPARQL editor

function numberLines(editor) {
  const gutter = editor.previousElementSibling, bad = Number(editor.dataset.line);
  const number = (_, i) => make("div", { textContent: i + 1, className: i + 1 === bad ? "bad" : "" });
  gutter.replaceChildren(...editor.value.split("\n").map(number));
  gutter.scrollTop = editor.scrollTop;
}

function goToFault(editor) {
  const end = editor.value.split("\n").slice(0, Number(editor.dataset.line)).join("\n").length;
  editor.setSelectionRange(end, end);
  editor.focus();
}

on("input", ".editor textarea", (editor) => {
  delete editor.dataset.line;
  numberLines(editor);
});
on("scroll", ".editor textarea", (editor) => (editor.previousElementSibling.scrollTop = editor.scrollTop));
on("keydown", ".editor textarea", (editor, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) editor.form.requestSubmit();
});

// The API's reference

on("submit", "form[data-route]", async (form, event) => {
  event.preventDefault();
  const [method, route] = form.dataset.route.split(" "), query = new URLSearchParams(), output = $("pre", form);
  let path = route;
  for (const { name, value, dataset } of $$("[data-in]", form)) {
    if (dataset.in === "path") path = path.replace(`{${name}}`, encodeURIComponent(value));
    else if (value) query.append(name, value);
  }
  const field = $("[data-type]", form), address = query.size ? `${path}?${query}` : path;
  const sent = field ? { body: field.files?.[0] ?? field.value, headers: { "Content-Type": field.dataset.type } } : {};
  output.hidden = false;
  output.textContent = `${method} ${address}\n`;
  try {
    const reply = await fetch(address, { method, ...sent }), text = await reply.text();
    const json = reply.headers.get("content-type")?.includes("json");
    output.append(`${reply.status} ${reply.statusText}\n\n${json ? JSON.stringify(JSON.parse(text), null, 2) : text}`);
  } catch {
    output.append(UNREACHABLE);
  }
});

function openTarget() {
  document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");
}
addEventListener("hashchange", openTarget);

/** Runs whenever content has arrived. */
function prepare() {
  if ($("[data-waiting]")) swap(location.href);
  $$("a[data-part]").forEach(loadPart);
  $$(".editor textarea").forEach(numberLines);
  $$(".editor [data-line]").forEach(goToFault);
  if ($("[data-running]")) setTimeout(watchJob, 300);
  openTarget();
}
prepare();
