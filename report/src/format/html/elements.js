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

// Buttons that step through a long list. `draw(from, to)` fills in the part that is in view.
function pager(size, draw) {
  let page = 0;
  let count = 0;
  const status = html("span", { role: "status" });
  const [back, forth] = [button("Previous", () => turn(-1)), button("Next", () => turn(1))];
  const element = html("div", { class: "bar" }, back, forth, status);
  function turn(by) {
    const position = (page + by) * size;
    if (position >= 0 && position < count) show(count, position);
  }
  function show(total, position = 0) {
    [count, page] = [total, Math.floor(position / size)];
    const [from, to] = [page * size, Math.min(count, (page + 1) * size)];
    element.hidden = count <= size;
    back.ariaDisabled = from === 0;
    forth.ariaDisabled = to === count;
    status.textContent = `${number(from + 1)} to ${number(to)} of ${number(count)}`;
    draw(from, to);
  }
  return { element, show };
}
