// Sets against axioms.

const GRID_COLUMNS = 12;
const NARROW_GRID_COLUMNS = 6;
const GRID_ROWS = 200;

// Each page of columns has rows for its own axioms alone.
function grid({ axioms, sets, marked }) {
  const columnsOf = ({ noun, members }, from, to) =>
    members.slice(from, to).map((set, offset) => ({
      name: noun[0] + (from + offset + 1),
      title: `${noun} ${from + offset + 1}`,
      set: new Set(set),
    }));
  const hitting = columnsOf(marked, 0);
  const total = sets.members.length;
  const counts = new Uint32Array(axioms.length);
  for (const set of sets.members) for (const axiom of set) counts[axiom]++;
  // In a long list, a row that is full says the same on every page.
  const isFull = (axiom) => total > GRID_COLUMNS && counts[axiom] === total && !hitting.some((it) => it.set.has(axiom));
  const fullRows = axioms.filter((_, axiom) => isFull(axiom)).length;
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
      html("th", { scope: "row" }, briefly(axioms[axiom][1])),
      html("td", { class: "count" }, number(counts[axiom])),
      columns.map(({ set }) => html("td", {}, set.has(axiom) && "●")),
      hitting.map(({ set }) => html("td", { class: "marked" }, set.has(axiom) && "✕")),
    );
  const down = pager(GRID_ROWS, (from, to) =>
    body.replaceChildren(...used.slice(from, to).map((axiom) => highlight(row(axiom)))),
  );
  const across = pager(isNarrow() ? NARROW_GRID_COLUMNS : GRID_COLUMNS, (from, to) => {
    columns = columnsOf(sets, from, to);
    used = [...new Set([...columns, ...hitting].flatMap((it) => [...it.set]))];
    used = used.filter((axiom) => !isFull(axiom)).sort((a, b) => a - b);
    head.replaceChildren(
      html("th", { scope: "col" }, "Axiom"),
      html("th", { scope: "col", class: "count", title: `In how many of the ${number(total)}` }, "In"),
      ...columns.map(({ name, title }) => html("th", { scope: "col", title }, name)),
      ...buttons.map((it) => html("th", { scope: "col" }, it)),
    );
    down.show(used.length);
  });
  across.show(total);
  const [noun, others] = [sets.noun.toLowerCase(), marked.noun.toLowerCase()];
  return [
    html("h3", {}, `${sets.noun}s (●)`, hitting.length > 0 && ` and ${others}s (✕)`),
    fullRows > 0 && html("p", { class: "hint" }, `Not shown here: ${number(fullRows)} of the axioms, which every ${noun} has.`),
    across.element,
    html("div", { class: "scroll", tabindex: 0 }, html("table", { class: "grid" }, html("thead", {}, head), body)),
    down.element,
    hitting.length > 0 && html("p", { class: "hint" }, `Press the heading of a ${others} to see where it meets each ${noun}.`),
  ];
}
