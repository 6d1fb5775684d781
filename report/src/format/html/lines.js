// Text: an axiom with its source, and lines that were worded for a terminal.

const LINES_AT_FIRST = 12;

// The file and line at the end of a citation step back.
function cited(text, pattern, attributes = {}) {
  const [, before, source] = /^(.*) {2}(\((?:[^()]|\([^()]*\))*:\d+\))$/.exec(text) ?? [text, text];
  const end = source && [" ", html("span", { class: "source" }, highlighted(source, pattern))];
  return html("code", attributes, highlighted(before, pattern), end);
}

// The first of some items, drawn, and a button for the rest.
function abridged(items, most, draw) {
  if (items.length <= most + 1) return items.map(draw);
  const more = button(`Show all ${number(items.length)}`, () => more.replaceWith(...items.slice(most).map(draw)));
  more.className = "more";
  return [items.slice(0, most).map(draw), more];
}

// A line at the margin is a sentence, and heads the indented ones below it.
function lines(all) {
  const runs = [];
  for (const line of all.filter((it) => it.trim())) {
    const indent = line.search(/\S/);
    if (indent === 0 || runs.length === 0) runs.push({ head: indent === 0 && line, items: [] });
    if (indent > 0) runs.at(-1).items.push({ indent, text: line.slice(indent) });
  }
  const item = ({ indent, text }) => cited(text, null, { class: "line", style: `--indent: ${indent}` });
  return runs.map(({ head, items }) => [
    head && html("p", { class: head.endsWith(":") ? "lead" : "said" }, head),
    abridged(items, LINES_AT_FIRST, item),
  ]);
}
