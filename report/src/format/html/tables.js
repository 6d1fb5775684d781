// Tables: a list that can be searched, and sets against axioms.

const TABLE_ROWS = 50;
const GRID_COLUMNS = 12;
const GRID_ROWS = 200;

function table({ columns, rows }) {
  let kept = rows;
  const body = html("tbody");
  const pages = pager(TABLE_ROWS, (from, to) => {
    const row = (cells) => html("tr", {}, cells.map((it) => html("td", {}, html("code", {}, it))));
    body.replaceChildren(...kept.slice(from, to).map(row));
  });
  function input(event) {
    const query = event.target.value.trim().toLowerCase();
    kept = rows.filter((cells) => cells.some((it) => it.toLowerCase().includes(query)));
    pages.show(kept.length);
  }
  pages.show(rows.length);
  const field = { type: "search", placeholder: "Filter these rows", "aria-label": `Filter: ${columns[0]}`, input };
  const head = html("thead", {}, html("tr", {}, columns.map((it) => html("th", { scope: "col" }, it))));
  return [
    rows.length > TABLE_ROWS && html("div", { class: "bar" }, html("input", field)),
    html("div", { class: "scroll" }, html("table", {}, head, body)),
    pages.element,
  ];
}

// Each page of columns has rows for its own axioms alone.
function grid({ axioms, sets, marked }) {
  const columnsOf = ({ noun, members }, from, to) =>
    members.slice(from, to).map((set, offset) => ({
      name: noun[0] + (from + offset + 1),
      title: `${noun} ${from + offset + 1}`,
      set: new Set(set),
    }));
  const hitting = columnsOf(marked, 0);
  const [head, body] = [html("tr"), html("tbody")];
  let [columns, used, chosen] = [[], [], null];

  const buttons = hitting.map((column) =>
    html("button", { type: "button", title: column.title, "aria-pressed": false, click: () => choose(column) }, column.name),
  );
  function choose(column) {
    chosen = chosen === column ? null : column;
    buttons.forEach((it, position) => (it.ariaPressed = hitting[position] === chosen));
    body.querySelectorAll("tr").forEach((row) => highlight(row));
  }
  function highlight(row) {
    row.classList.toggle("chosen", chosen?.set.has(Number(row.dataset.axiom)) ?? false);
    return row;
  }

  const row = (axiom) =>
    html(
      "tr",
      { "data-axiom": axiom },
      html("th", { scope: "row" }, html("code", {}, axioms[axiom][1])),
      columns.map(({ set }) => html("td", {}, set.has(axiom) && "●")),
      hitting.map(({ set }) => html("td", { class: "marked" }, set.has(axiom) && "✕")),
    );
  const down = pager(GRID_ROWS, (from, to) =>
    body.replaceChildren(...used.slice(from, to).map((axiom) => highlight(row(axiom)))),
  );
  const across = pager(GRID_COLUMNS, (from, to) => {
    columns = columnsOf(sets, from, to);
    used = [...new Set([...columns, ...hitting].flatMap((it) => [...it.set]))].sort((a, b) => a - b);
    head.replaceChildren(
      html("th", { scope: "col" }, "Axiom"),
      ...columns.map(({ name, title }) => html("th", { scope: "col", title }, name)),
      ...buttons.map((it) => html("th", { scope: "col" }, it)),
    );
    down.show(used.length);
  });
  across.show(sets.members.length);
  const others = marked.noun.toLowerCase();
  return [
    html("h3", {}, `${sets.noun}s (●)`, hitting.length > 0 && ` and ${others}s (✕)`),
    across.element,
    html("div", { class: "scroll", tabindex: 0 }, html("table", { class: "grid" }, html("thead", {}, head), body)),
    down.element,
    hitting.length > 0 && html("p", { class: "hint" }, `Press the heading of a ${others} to see where it meets each ${sets.noun.toLowerCase()}.`),
  ];
}
