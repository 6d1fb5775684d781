// A list in columns, which can be filtered. On a phone each row is a small block.

const TABLE_ROWS = 20;
// A column whose cells are no longer than this keeps each on one line.
const SHORT_CELL = 18;

const cellText = (text, pattern) => clipped(text, pattern, () => text.split(/(?<=:\d+\)|\.); /).map((it) => cited(it, pattern)));

function table({ columns, rows }) {
  const kindOf = (_, column) => {
    if (rows.every((cells) => !cells[column])) return "unused";
    if (rows.every((cells) => /^>?[\d.,]*(?: ?(?:%|m?s))?$/.test(cells[column]))) return "figure";
    return rows.every((cells) => cells[column].length <= SHORT_CELL) ? "short" : "long";
  };
  const kinds = columns.map(kindOf);
  let [kept, pattern] = [rows, null];
  const body = html("tbody");
  const cell = (text, column) =>
    html("td", { class: kinds[column], "data-column": columns[column] }, text && cellText(text, pattern));
  const pages = pager(TABLE_ROWS, (from, to) =>
    body.replaceChildren(...kept.slice(from, to).map((cells) => html("tr", {}, cells.map(cell)))),
  );
  const status = html("span", { role: "status" });
  function input(event) {
    pattern = patternOf(event.target.value);
    kept = pattern ? rows.filter((cells) => cells.some((it) => pattern.test(it))) : rows;
    status.textContent = pattern ? `${number(kept.length)} of ${number(rows.length)} rows` : "";
    pages.show(kept.length);
  }
  pages.show(rows.length);
  const field = { type: "search", placeholder: "Filter these rows", "aria-label": `Filter: ${columns[0]}`, input };
  const head = html("tr", {}, columns.map((it, column) => html("th", { scope: "col", class: kinds[column] }, it)));
  const isWide = columns.length > 2 || kinds.filter((it) => it === "long").length > 1;
  return [
    rows.length > TABLE_ROWS && bar(html("input", field), status),
    html("table", { class: isWide ? "list wide" : "list" }, html("thead", {}, head), body),
    pages.element,
  ];
}
