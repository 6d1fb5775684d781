// A small graph, as boxes and arrows.

const CHARACTER = 7.3;
const LINE = 16;
const LINE_LENGTH = 34;
const MOST_LINES = 8;
// A box is no further than this below its first child, so that the root of a tall tree is in view.
const LOWEST = 160;
// A picture shrinks this far to fit the page, and then scrolls.
const LEAST_SCALE = 0.82;

function wrapped(text) {
  return text.match(new RegExp(`.{1,${LINE_LENGTH}}(?: |$)|.{1,${LINE_LENGTH}}`, "gu")) ?? [];
}

// The whole text is in a tooltip.
function firstLines(text, most) {
  const lines = wrapped(text);
  return lines.length > most ? [...lines.slice(0, most - 1), `${lines[most - 1]}…`] : lines;
}

const shortened = (text) => firstLines(text, 1).join("");

// Left to right, a column for each distance from the root, and each box beside its first children.
function placed(graph) {
  const { parent } = homes(graph);
  const boxes = graph.nodes.map((node) => {
    const notes = node.notes.map((it) => graph.notes[it]);
    const lines = [
      ...firstLines(node.label, MOST_LINES).map((text) => ({ text })),
      ...notes.flatMap((it) => firstLines(it, MOST_LINES)).map((text) => ({ text, isNote: true })),
    ];
    const width = Math.max(...lines.map((it) => it.text.length)) * CHARACTER + 18;
    const text = [node.label, ...notes].join("\n");
    return { node, text, lines, width, height: lines.length * LINE + 10, column: 0, children: [] };
  });
  const [widths, gaps] = [[], []];
  boxes.forEach((box, id) => {
    if (parent[id] >= 0) {
      box.column = boxes[parent[id]].column + 1;
      boxes[parent[id]].children.push(box);
    }
    const captions = box.node.edges.map(([, label]) => shortened(label).length * CHARACTER);
    widths[box.column] = Math.max(widths[box.column] ?? 0, box.width, ...captions);
    gaps[box.column] = Math.max(gaps[box.column] ?? 50, ...captions.map((it) => it + 60));
  });
  const spacing = (box) => (box.node.edges.some(([to]) => boxes[to] === box) ? 40 : 12);
  function place(box, x, top) {
    let bottom = top;
    for (const child of box.children) {
      bottom = place(child, x + widths[box.column] + gaps[box.column], bottom);
    }
    const room = Math.max(bottom - top, box.height + spacing(box));
    Object.assign(box, { x, columnEnd: x + widths[box.column], y: top + Math.min(LOWEST, (room + spacing(box) - box.height) / 2) });
    return top + room;
  }
  return { boxes, height: place(boxes[0], 4, 0) + 50 };
}

// The path of an arrow, and the place of its caption.
function route(from, to) {
  if (from === to) {
    const [x, y] = [from.x + from.width / 2, from.y];
    return [`M${x - 12},${y} C${x - 24},${y - 28} ${x + 24},${y - 28} ${x + 12},${y}`, x, y - 25, "middle"];
  }
  const [x1, y1, y2] = [from.x + from.width, from.y + from.height / 2, to.y + to.height / 2];
  if (to.column > from.column) {
    // It bends clear of its column's boxes: at once if it has its end's row to itself, and else late.
    const isChild = from.children.includes(to);
    const bend = isChild ? from.columnEnd : to.x - 45;
    const path = `M${x1},${y1} H${bend} C${bend + 30},${y1} ${bend + 10},${y2} ${bend + 38},${y2} H${to.x}`;
    return isChild ? [path, to.x - 10, y2 - 5, "end"] : [path, from.columnEnd + 8, y1 - 5, "start"];
  }
  const x2 = to.x + to.width;
  if (to.column === from.column) {
    const bend = Math.max(x1, x2) + 45;
    return [`M${x1},${y1} C${bend},${y1} ${bend},${y2} ${x2},${y2 + 6}`, bend - 8, (2 * y1 + y2) / 3, "start"];
  }
  const [start, end] = [from, to].map((it) => [it.x + it.width / 2, it.y + it.height]);
  const low = Math.max(start[1], end[1]) + 36;
  const path = `M${start} C${start[0]},${low} ${end[0]},${low} ${end}`;
  return [path, (start[0] + end[0]) / 2, (start[1] + end[1] + 6 * low) / 8 + 4, "middle"];
}

let drawings = 0;

function network(graph) {
  const { boxes, height } = placed(graph);
  const id = `arrow${drawings++}`;
  const head = { id, viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 8, markerHeight: 8, orient: "auto" };
  const [arrows, captions] = [[], []];
  let width = Math.max(...boxes.map((box) => box.x + box.width));
  for (const box of boxes) {
    for (const [to, label] of box.node.edges) {
      const [d, x, y, anchor] = route(box, boxes[to]);
      arrows.push(svg("path", { class: "edge", d, "marker-end": `url(#${id})` }));
      const place = { class: "caption", x, y, "text-anchor": anchor };
      captions.push(svg("text", place, shortened(label), svg("title", {}, label)));
      if (anchor !== "end") width = Math.max(width, x + shortened(label).length * CHARACTER);
    }
  }
  const drawn = boxes.map(({ node, text, lines, x, y, width, height }) =>
    svg(
      "g",
      { class: `box ${node.role}` },
      svg("title", {}, text),
      svg("rect", { x, y, width, height, rx: 6 }),
      lines.map(({ text, isNote }, line) =>
        svg("text", { x: x + 9, y: y + (line + 1) * LINE + 1, class: isNote ? "note" : undefined }, text),
      ),
    ),
  );
  const marker = svg("marker", head, svg("path", { d: "M0,0 L8,4 L0,8 z" }));
  width += 10;
  const size = { viewBox: `0 0 ${width} ${height}`, style: `min-width: ${width * LEAST_SCALE}px; max-width: ${width}px` };
  const picture = svg("svg", size, marker, arrows, drawn, captions);
  const frame = { class: "scroll network", tabindex: 0, role: "group", "aria-label": graph.title };
  return [html("h3", {}, graph.title), html("div", frame, picture)];
}
