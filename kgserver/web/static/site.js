// Every page works without this script. It adds completion, drop zones, and updates in place.

const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Listens on the document, so that it also serves elements that arrive later. */
function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  }, true);
}

// Updates in place

async function fetchPage(address, options) {
  const reply = await fetch(address, { headers: { Accept: "text/html", "X-In-Place": "1" }, ...options });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const main = $("main", page) ?? make("main", { textContent: `The server answered ${reply.status}.` });
  return { ok: reply.ok, url: reply.url, title: page.title, main };
}

let latest = 0;

/** Replaces the page's content, and keeps the scroll position and the focus. */
async function swap(address, options) {
  const turn = ++latest, main = $("main"), focused = document.activeElement.id;
  main.ariaBusy = "true";
  try {
    const page = await fetchPage(address, options);
    if (turn !== latest) return;
    if (!page.ok && !$("[data-waiting]")) return complain(($("p", page.main) ?? page.main).textContent);
    const stays = options || page.url === location.href || $("[data-waiting]");
    history[stays ? "replaceState" : "pushState"](null, "", page.url);
    shown = location.search;
    document.title = page.title;
    main.replaceChildren(...page.main.childNodes);
    const target = $("[autofocus]", main) ?? document.getElementById(focused) ?? main;
    target.focus({ preventScroll: !target.autofocus });
    prepare();
  } catch {
    complain(UNREACHABLE);
  } finally {
    main.ariaBusy = null;
  }
}

function complain(textContent) {
  $(".toast")?.remove();
  $("main").append(make("p", { className: "notice bad toast", role: "alert", textContent }));
}
on("click", ".toast", (toast) => toast.remove());

const UNREACHABLE = "The server cannot be reached. Reload the page when it is back.";
let shown = location.search;
addEventListener("popstate", () => shown === location.search || location.reload());

on("click", "[data-swap] a[href^='/']", (link, event) => {
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey);
  if (!plain || new URL(link.getAttribute("href"), location).pathname !== location.pathname) return;
  event.preventDefault();
  swap(link.getAttribute("href"));
});

on("submit", "form[data-swap]", (form, event) => {
  event.preventDefault();
  const fields = new URLSearchParams(new FormData(form, event.submitter));
  if (form.method === "get") swap(`${form.action}?${fields}`);
  else if (!$("main").ariaBusy) swap(form.action, { method: "POST", body: fields });
});

async function loadPart(link) {
  try {
    link.replaceWith(...(await fetchPage(link.href)).main.childNodes);
  } catch {
    link.textContent = UNREACHABLE;
  }
}

async function watchJob() {
  const status = $("[data-running] [role=status]");
  try {
    const now = $("[data-running]", (await fetchPage(location.href)).main);
    if (!now) return location.reload();
    status.textContent = $("[role=status]", now).textContent;
    $("[data-running] progress").replaceWith($("progress", now));
  } catch {
    status.textContent = UNREACHABLE;
  }
  setTimeout(watchJob, 500);
}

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

// Completion of concepts. `data-complete="query"` completes the last words, and anything else the whole text.

const listOf = (input) => document.getElementById(input.getAttribute("aria-controls"));

function offer(input, options) {
  listOf(input).replaceChildren(...options);
  listOf(input).hidden = !options.length;
  input.ariaExpanded = String(options.length > 0);
  input.removeAttribute("aria-activedescendant");
}

on("input", "[data-complete]", async (input) => {
  const typed = input.value, inQuery = input.dataset.complete === "query";
  const words = inQuery ? typed.split(/\w+:(?:"[^"]*"|\[[^\]]*\]|\S+)|["()]|\b(?:AND|OR|NOT)\b/).pop().trimStart() : typed;
  await new Promise((done) => setTimeout(done, 120));
  if (input.value !== typed) return;
  if (words.trim().length < 2 || words.length > 60) return offer(input, []);
  const parameters = new URLSearchParams({ q: words, limit: 7 });
  if (input.dataset.ontology) parameters.set("ontology", input.dataset.ontology);
  const { results = [] } = await fetch(`/api/concepts?${parameters}`).then((reply) => reply.json(), () => ({}));
  if (input.value !== typed || document.activeElement !== input) return;
  offer(input, results.map((concept, i) => {
    const option = make("li", { id: `${input.id}-${i}`, role: "option", textContent: concept.label });
    const notes = [
      concept.matched !== concept.label && `also “${concept.matched}”`,
      concept.broader.length && `in ${concept.broader[0].label}`,
      `${concept.documents.toLocaleString("en")} document${concept.documents === 1 ? "" : "s"}`,
    ];
    option.append(make("span", { className: "aside", textContent: notes.filter(Boolean).join(" · ") }));
    const unclear = concept.label.includes('"') || results.some((other) => other !== concept && other.label === concept.label);
    const filter = `concept:"${unclear ? concept.iri : concept.label}"`;
    option.dataset.value = inQuery ? typed.slice(0, -words.length) + filter : concept.iri;
    return option;
  }));
});

function choose(input, option) {
  input.value = option.dataset.value;
  offer(input, []);
  input.form.requestSubmit();
}

on("keydown", "[data-complete]", (input, event) => {
  const options = [...listOf(input).children], at = options.findIndex((option) => option.ariaSelected === "true");
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && options.length) {
    const next = options.at((at < 0 ? Math.min(step, 0) : at + step) % options.length);
    options.forEach((option) => (option.ariaSelected = String(option === next)));
    input.setAttribute("aria-activedescendant", next.id);
  } else if (event.key === "Enter" && at >= 0) choose(input, options[at]);
  else if (event.key === "Escape" && options.length) offer(input, []);
  else return;
  event.preventDefault();
});
on("mousedown", ".combo li", (option, event) => {
  event.preventDefault();
  choose($("input", option.closest(".combo")), option);
});
on("focusout", "[data-complete]", (input) => offer(input, []));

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

function selectFault(editor) {
  const lines = editor.value.split("\n").slice(0, Number(editor.dataset.line)), end = lines.join("\n").length;
  editor.setSelectionRange(end - lines.at(-1).length, end);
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

function prepare() {
  if ($("[data-waiting]")) swap(location.href);
  $$("a[data-part]").forEach(loadPart);
  $$(".editor textarea").forEach(numberLines);
  $$(".editor [data-line]").forEach(selectFault);
  if ($("[data-running]")) setTimeout(watchJob, 300);
  openTarget();
}
prepare();
