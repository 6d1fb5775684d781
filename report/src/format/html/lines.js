// Text: an axiom with its source, and lines that were worded for a terminal.

const LINES_AT_FIRST = 12;
// A text that is longer than this is cut until it is opened.
const LONG_TEXT = 300;
// What a repair does with an axiom or a fact, or why it picks that one.
const LEADING_WORD = /^(remove(?= \[\d)|add(?= .+\.$)|(?:new|imported)(?=: \[\d))/;

// The id at the end of a label steps back, unless the text has a match to show.
function named(text, pattern) {
  if (pattern?.test(text)) return highlighted(text, pattern);
  return text.split(/(?<= )(\(\w+[_:]\w+\))(?='|$)/).map((it, at) => (at % 2 ? html("span", { class: "id" }, it) : it));
}

// So do the file and line at the end of a citation, and the remark that a change is indirect.
function cited(text, pattern, attributes = {}) {
  const [, before, source] = /^(.*) {2}(\((?:[^()]|\([^()]*\))*:\d+\)|\(indirect\))$/.exec(text) ?? [text, text];
  const end = source && [" ", html("span", { class: "source" }, highlighted(source, pattern))];
  const [word = ""] = (!pattern && LEADING_WORD.exec(before)) || [];
  return html("code", attributes, word && html("b", { class: word }, word), named(before.slice(word.length), pattern), end);
}

// The start of a long text that has no match to show, and a button for the `whole`.
function clipped(text, pattern, whole, attributes = {}) {
  if (text.length <= LONG_TEXT || pattern?.test(text)) return whole();
  const start = cited(`${text.slice(0, LONG_TEXT * 0.7).replace(/ \S*$/, "")} … `, null, attributes);
  const more = button("Show all", () => start.replaceWith(...[whole()].flat()));
  more.className = "more";
  return filled(start, {}, [more]);
}

const briefly = (text, attributes) => clipped(text, null, () => cited(text, null, attributes), attributes);

// The first of some items, drawn, and a button for the rest.
function abridged(items, most, draw) {
  if (items.length <= most + 1) return items.map(draw);
  const more = button(`Show all ${number(items.length)}`, () => more.replaceWith(...items.slice(most).map(draw)));
  more.className = "more";
  return [items.slice(0, most).map(draw), more];
}

// A line at the margin, or one that reads as a sentence, heads the indented ones below it.
function lines(all) {
  const runs = [{ items: [] }];
  for (const line of all.filter((it) => it.trim())) {
    const indent = line.search(/\S/);
    const [text, style] = [line.slice(indent), `--indent: ${indent}`];
    if (indent > 0 && !/^[A-Z][a-z]+ [a-z]+ .*[.:]$/.test(text)) runs.at(-1).items.push({ text, style });
    else runs.push({ head: html("p", { class: indent === 0 && text.endsWith(":") ? "lead" : "said", style }, text), items: [] });
  }
  const item = ({ text, style }) => briefly(text, { class: "line", style });
  return runs.map(({ head, items }) => [head, abridged(items, LINES_AT_FIRST, item)]);
}
