// The page: a section for each answer, drawn when it is first opened.

const SECTIONS_A_PAGE = 100;
const OPEN_AT_FIRST = 4;

const LAYOUTS = {
  outline,
  hierarchy,
  network: (graph) => (isNarrow() ? outline(graph) : network(graph)),
};

const BLOCKS = {
  note: (text) => html("p", {}, text),
  graph: (graph) => LAYOUTS[graph.layout](graph),
  lines,
  table,
  waves,
  grid,
};

function section({ verdict, claim, blocks }, isOpen) {
  const badge = verdict && [html("span", { class: `verdict ${verdict}` }, verdict), " "];
  const summary = html("summary", {}, html("h2", {}, badge, html("span", { class: "claim" }, claim)));
  const element = html("details", { class: verdict ? "answer" : "remark" }, summary);
  function draw() {
    if (!element.open || element.childElementCount > 1) return;
    filled(element, {}, blocks.flatMap(Object.entries).map(([kind, data]) => BLOCKS[kind](data)));
  }
  element.addEventListener("toggle", draw);
  element.open = isOpen;
  draw();
  return element;
}

function start() {
  const byId = (id) => document.getElementById(id);
  const { theory, digest, sections } = JSON.parse(byId("data").textContent);
  const answers = sections.filter((it) => it.verdict);
  const remarks = sections.filter((it) => !it.verdict).map((it) => section(it, false));
  document.title = `${answers.length === 1 ? `${answers[0].verdict}: ${answers[0].claim}` : theory} · whycert`;
  byId("theory").textContent = theory;
  byId("digest").textContent = digest ? `The digest of the theory is ${digest}.` : "";

  const list = html("div");
  const pages = pager(SECTIONS_A_PAGE, (from, to) =>
    list.replaceChildren(...answers.slice(from, to).map((it, at) => section(it, at < OPEN_AT_FIRST))),
  );
  document.querySelector("main").append(...remarks, pages.element, list);
  pages.show(answers.length);

  byId("theme").addEventListener("click", switchTheme);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input")) return;
    const field = (event.target.closest("details[open]") ?? document).querySelector("details[open] input:not(.few *)");
    if (!field) return;
    event.preventDefault();
    field.select();
    field.focus();
  });
}

start();
