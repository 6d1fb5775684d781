// Elements. Text only ever goes in as text nodes and attribute values, never as markup.

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const button = (text, click) => html("button", { type: "button", click }, text);

const number = (value) => value.toLocaleString("en");

const bar = (...children) => html("div", { class: "bar" }, children);

// The width below which the style sheets lay a page out for a phone.
const isNarrow = () => matchMedia("(max-width: 40rem)").matches;

// A button whose state `aria-disabled` tells, so that it keeps the focus when it has no more to do.
const enable = (element, isEnabled) => element.setAttribute("aria-disabled", !isEnabled);

function switchTheme() {
  const { style } = document.documentElement;
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  style.colorScheme = style.colorScheme ? "" : other;
}

// Finds what a reader typed: in any case, with quotes that a label escapes or a phone curls, and
// an id such as CL:0000100 within its IRI. Null for an empty query.
function patternOf(query) {
  const text = query.trim().replace(/^<(.*)>$/, "$1").replace(/\\(?=['"])/g, "").replace(/\s+/g, " ");
  const piece = (it) => {
    if ("'‘’".includes(it)) return "\\\\?['‘’]";
    if ('"“”'.includes(it)) return '\\\\?["“”]';
    return { ":": "[:_/#]", _: "[_:]" }[it] ?? it.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
  };
  return text ? new RegExp([...text].map(piece).join(""), "iu") : null;
}

function highlighted(text, pattern) {
  const match = pattern?.exec(text);
  if (!match) return text;
  return [text.slice(0, match.index), html("mark", {}, match[0]), text.slice(match.index + match[0].length)];
}

// Buttons that step through a long list. `draw(from, to)` fills in the part that is in view.
function pager(size, draw) {
  let page = 0;
  let count = 0;
  const status = html("span", { role: "status" });
  const [back, forth] = [button("Previous", () => turn(-1)), button("Next", () => turn(1))];
  const element = html("div", { class: "bar pager" }, back, forth, status);
  function turn(by) {
    const position = (page + by) * size;
    if (position >= 0 && position < count) show(count, position);
  }
  function show(total, position = 0) {
    [count, page] = [total, Math.floor(position / size)];
    const [from, to] = [page * size, Math.min(count, (page + 1) * size)];
    element.hidden = count <= size;
    enable(back, from > 0);
    enable(forth, to < count);
    status.textContent = `${number(from + 1)} to ${number(to)} of ${number(count)}`;
    draw(from, to);
  }
  return { element, show };
}
