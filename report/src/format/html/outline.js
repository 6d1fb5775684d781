// A proof or a taxonomy as a tree that folds and can be searched. The document holds one page of
// rows, however large or deep the graph is.

const ROWS_A_PAGE = 200;
const DEEPEST_INDENT = 14;
const UNFOLDED_AT_FIRST = 40;

// Where each node is first met, as its parent and the edge's position. Elsewhere it is referred to.
function homes({ nodes, roots }) {
  const [parent, slot] = [0, 1].map(() => new Int32Array(nodes.length).fill(-1));
  nodes.forEach((node, id) =>
    node.edges.forEach(([to], position) => {
      if (to >= roots && parent[to] < 0) [parent[to], slot[to]] = [id, position];
    }),
  );
  return { parent, slot };
}

function marked(text, query) {
  const lower = text.toLowerCase();
  const at = query && lower.length === text.length ? lower.indexOf(query) : -1;
  if (at < 0) return text;
  const end = at + query.length;
  return [text.slice(0, at), html("mark", {}, text.slice(at, end)), text.slice(end)];
}

function outline(graph) {
  const { nodes, notes, roots, title } = graph;
  const { parent, slot } = homes(graph);
  const isOpen = new Uint8Array(nodes.length);
  let [rows, current, first] = [[], 0, 0];
  let [query, hits, hit] = ["", [], 0];

  function unfolded() {
    const all = [];
    const waiting = Array.from({ length: roots }, (_, id) => ({ id, depth: 0, isHome: true }));
    waiting.reverse();
    while (waiting.length > 0) {
      const row = waiting.pop();
      const edges = row.isHome && isOpen[row.id] ? nodes[row.id].edges : [];
      for (let position = edges.length - 1; position >= 0; position--) {
        const [id] = edges[position];
        const isHome = parent[id] === row.id && slot[id] === position;
        waiting.push({ id, depth: row.depth + 1, isHome, above: all.length });
      }
      all.push(row);
    }
    return all;
  }

  const folds = (row) => row.isHome && nodes[row.id].edges.length > 0;
  const refers = (row) => !row.isHome && nodes[row.id].edges.length > 0;

  function item(row, position, least) {
    const node = nodes[row.id];
    const attributes = {
      role: "treeitem",
      class: refers(row) ? "inner reference" : node.role,
      style: `--depth: ${Math.min(row.depth - least, DEEPEST_INDENT)}`,
      tabindex: position === current ? 0 : -1,
      "aria-level": row.depth + 1,
      "aria-selected": position === current,
      "aria-expanded": folds(row) ? isOpen[row.id] === 1 : undefined,
      click: () => getSelection().isCollapsed && activate(position),
    };
    const twist = refers(row) ? "↪" : !folds(row) ? "•" : isOpen[row.id] ? "▾" : "▸";
    const lines = refers(row) ? ["unfolds elsewhere: Enter goes there"] : node.notes.map((it) => notes[it]);
    return html(
      "div",
      attributes,
      html("span", { class: "twist", "aria-hidden": true }, twist),
      html(
        "div",
        {},
        html("code", {}, marked(node.label, query)),
        lines.map((line) => html("code", { class: "note" }, marked(line, query))),
      ),
      row.depth > DEEPEST_INDENT && html("span", { class: "level hint" }, `level ${number(row.depth)}`),
    );
  }

  const tree = html("div", { role: "tree", class: "scroll", "aria-label": title, keydown: onKey });
  const pages = pager(ROWS_A_PAGE, (from, to) => {
    if (current < from || current >= to) current = from;
    const part = rows.slice((first = from), to);
    const least = Math.min(...part.map((row) => row.depth));
    tree.replaceChildren(...part.map((row, offset) => item(row, from + offset, least)));
  });

  function select(position, takesFocus) {
    current = Math.max(0, Math.min(position, rows.length - 1));
    pages.show(rows.length, current);
    const element = tree.children[current - first];
    if (takesFocus) element.focus();
    else element.scrollIntoView({ block: "nearest" });
  }

  function reveal(id, takesFocus) {
    for (let above = parent[id]; above >= 0; above = parent[above]) isOpen[above] = 1;
    rows = unfolded();
    select(rows.findIndex((row) => row.isHome && row.id === id), takesFocus);
  }

  function activate(position) {
    const row = rows[position];
    if (refers(row)) return reveal(row.id, true);
    if (folds(row)) isOpen[row.id] ^= 1;
    rows = unfolded();
    select(position, true);
  }

  function onKey(event) {
    const row = rows[current];
    const isUnfolded = folds(row) && isOpen[row.id];
    const go = (position) => select(position, true);
    const action = {
      ArrowDown: () => go(current + 1),
      ArrowUp: () => go(current - 1),
      ArrowRight: () => (isUnfolded ? go(current + 1) : activate(current)),
      ArrowLeft: () => (isUnfolded ? activate(current) : go(row.above ?? current)),
      PageDown: () => go(current + 20),
      PageUp: () => go(current - 20),
      Home: () => go(0),
      End: () => go(rows.length - 1),
      Enter: () => activate(current),
      " ": () => activate(current),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  const status = html("span", { role: "status" });
  function step(by) {
    status.textContent = query ? "no match" : `${number(nodes.length)} in all`;
    if (hits.length === 0) return pages.show(rows.length, current);
    hit = (hit + by + hits.length) % hits.length;
    status.textContent = `match ${number(hit + 1)} of ${number(hits.length)}`;
    reveal(hits[hit], false);
  }

  function search(event) {
    query = event.target.value.trim().toLowerCase();
    const has = (text) => query !== "" && text.toLowerCase().includes(query);
    const inNote = notes.map(has);
    const [inLabels, inNotes] = [[], []];
    nodes.forEach((node, id) => {
      if (has(node.label)) inLabels.push(id);
      else if (node.notes.some((it) => inNote[it])) inNotes.push(id);
    });
    [hits, hit] = [inLabels.concat(inNotes), 0];
    step(0);
  }

  function onSearchKey(event) {
    if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
    else if (event.key === "ArrowDown") select(current, true);
    else return;
    event.preventDefault();
  }

  function setAll(state) {
    const { id } = rows[state ? current : 0];
    isOpen.fill(state);
    reveal(id, false);
  }

  for (let id = 0, shown = roots; id < nodes.length; id++) {
    shown += nodes[id].edges.length;
    if (shown > UNFOLDED_AT_FIRST && id >= roots) break;
    isOpen[id] = 1;
  }
  rows = unfolded();
  step(0);
  const field = { type: "search", placeholder: "Search ( / )", "aria-label": `Search: ${title}` };
  return [
    html("h3", {}, title),
    html(
      "div",
      { class: "bar" },
      html("input", { ...field, input: search, keydown: onSearchKey }),
      button("Unfold all", () => setAll(1)),
      button("Fold all", () => setAll(0)),
      status,
    ),
    tree,
    pages.element,
    html("p", { class: "hint" }, "↑ ↓ move, ← → fold and unfold. In the search box, Enter finds the next match and ↓ goes to it."),
  ];
}
