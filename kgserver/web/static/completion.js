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
