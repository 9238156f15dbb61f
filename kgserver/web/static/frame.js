// What the other scripts share, and updates in place. Pages can be read and forms sent without any script.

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
