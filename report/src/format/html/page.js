// The page: a section for each answer, drawn when it is first opened.

const SECTIONS_A_PAGE = 100;
const OPEN_AT_FIRST = 4;

const BLOCKS = {
  note: (text) => html("p", {}, text),
  lines: (lines) => html("pre", {}, lines.join("\n")),
  graph: (graph) => (graph.layout === "outline" ? outline(graph) : network(graph)),
  table,
  waves,
  grid,
};

function section({ verdict, claim, blocks }, isOpen) {
  const badge = html("span", { class: `verdict ${verdict}` }, verdict);
  const element = html("details", {}, html("summary", {}, html("h2", {}, badge, " ", html("code", {}, claim))));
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
  document.title = `${sections.length === 1 ? sections[0].claim : theory} · whycert`;
  byId("theory").textContent = theory;
  byId("digest").textContent = digest ? `The digest of the theory is ${digest}.` : "";

  const list = html("div");
  const pages = pager(SECTIONS_A_PAGE, (from, to) =>
    list.replaceChildren(...sections.slice(from, to).map((it, at) => section(it, at < OPEN_AT_FIRST))),
  );
  document.querySelector("main").append(pages.element, list);
  pages.show(sections.length);

  byId("theme").addEventListener("click", () => {
    const { style } = document.documentElement;
    const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    style.colorScheme = style.colorScheme ? "" : other;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input")) return;
    const field = (event.target.closest("details[open]") ?? document).querySelector("details[open] input");
    if (!field) return;
    event.preventDefault();
    field.select();
    field.focus();
  });
}

start();
