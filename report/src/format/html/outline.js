// A graph as a tree that folds and can be searched. The document holds one page of rows, however
// large or deep the graph is.

const ROWS_A_PAGE = 200;
const DEEPEST_INDENT = 12;
const UNFOLDED_AT_FIRST = 40;
// So few nodes need no tools.
const FEW_NODES = 6;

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

// The rows that are not folded away, from the top. Each is the edge `slot` of the node `from`.
function unfolded({ nodes, roots }, home, isOpen) {
  const rows = [];
  const waiting = Array.from({ length: roots }, (_, id) => ({ id, from: -1, slot: id, depth: 0, isHome: true }));
  waiting.reverse();
  while (waiting.length > 0) {
    const row = waiting.pop();
    const edges = row.isHome && isOpen[row.id] ? nodes[row.id].edges : [];
    for (let slot = edges.length - 1; slot >= 0; slot--) {
      const [id, edge] = edges[slot];
      const isHome = home.parent[id] === row.id && home.slot[id] === slot;
      waiting.push({ id, edge, from: row.id, slot, depth: row.depth + 1, isHome, above: rows.length });
    }
    rows.push(row);
  }
  return rows;
}

// The nodes that are open at first: those nearest the roots, but no long run of like steps.
function openAtFirst({ nodes, roots }, home, runs) {
  const isOpen = new Uint8Array(nodes.length);
  for (let id = 0, shown = roots; id < nodes.length; id++) {
    if (runs.has(id) || (id >= roots && !isOpen[home.parent[id]])) continue;
    shown += nodes[id].edges.length;
    if (shown > UNFOLDED_AT_FIRST && (id > 0 || roots > 1)) break;
    isOpen[id] = 1;
  }
  return isOpen;
}

// `card(id, follow)` tells more of the selected node, and `nameOf` words a label.
function outline(graph, { card, nameOf = (label) => label } = {}) {
  const { nodes, notes, roots, title } = graph;
  const [home, runs] = [homes(graph), new Set(graph.runs)];
  const isOpen = openAtFirst(graph, home, runs);
  let [rows, current, first, pattern] = [[], 0, 0, null];
  // The rows from which the reader followed a reference.
  const trail = [];

  const folds = (row) => row.isHome && nodes[row.id].edges.length > 0;
  // An end is simply shown again, but in a network that would look like a second thing.
  const refers = (row) => !row.isHome && (nodes[row.id].edges.length > 0 || graph.layout === "network");

  function item(row, position, least) {
    const [node, isLoop] = [nodes[row.id], row.id === row.from];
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
    const aside = [
      refers(row) && !isLoop && "unfolds elsewhere",
      folds(row) && !isOpen[row.id] && (runs.has(row.id) ? "opens all these levels" : `+${number(node.edges.length)}`),
      row.depth > DEEPEST_INDENT && `level ${number(row.depth)}`,
    ];
    return html(
      "div",
      attributes,
      html("span", { class: "twist", "aria-hidden": true }, twist),
      html(
        "div",
        {},
        row.edge && html("code", { class: "edge" }, named(row.edge), " → "),
        cited(isLoop ? "itself" : nameOf(node.label), pattern, { class: "label" }),
        aside.map((it) => it && [" ", html("span", { class: "aside" }, it)]),
        !refers(row) && node.notes.map((it) => cited(notes[it], pattern, { class: "note" })),
      ),
    );
  }

  const tree = html("div", { role: "tree", class: "scroll", "aria-label": title, keydown: onKey });
  const side = card && html("aside", { class: "card", "aria-label": "The selected name" });
  const pages = pager(ROWS_A_PAGE, (from, to) => {
    if (current < from || current >= to) current = from;
    const part = rows.slice((first = from), to);
    const least = Math.min(...part.map((row) => row.depth));
    tree.replaceChildren(...part.map((row, offset) => item(row, from + offset, least)));
    if (side) drawCard();
  });

  // On a phone the card is above the tree, which must not move under the reader's finger.
  function drawCard() {
    const { top, bottom } = tree.getBoundingClientRect();
    side.classList.toggle("idle", rows[current].id < roots && !pattern);
    const isInUse = tree.matches(":hover") && bottom > top;
    side.replaceChildren(filled(document.createDocumentFragment(), {}, card(rows[current].id, (id) => follow(id, false))));
    if (isInUse) scrollBy(0, tree.getBoundingClientRect().top - top);
  }

  // Without the focus, only the tree scrolls, so that the search box stays where it is.
  function select(position, takesFocus) {
    current = Math.max(0, Math.min(position, rows.length - 1));
    pages.show(rows.length, current);
    const element = tree.children[current - first];
    if (takesFocus) element.focus();
    else tree.scrollTop = element.offsetTop - tree.clientHeight / 4;
  }

  function unfoldTo(id) {
    for (let above = id; above >= 0; above = home.parent[above]) isOpen[above] = 1;
    rows = unfolded(graph, home, isOpen);
  }

  function reveal(id, takesFocus) {
    unfoldTo(id);
    select(rows.findIndex((row) => row.isHome && row.id === id), takesFocus);
  }

  const back = button("↩ Back", goBack);
  function follow(id, takesFocus) {
    trail.push(rows[current]);
    back.hidden = false;
    reveal(id, takesFocus);
  }

  function goBack() {
    if (trail.length === 0) return;
    const { from, slot } = trail.pop();
    back.hidden = trail.length === 0;
    unfoldTo(from);
    select(rows.findIndex((row) => row.from === from && row.slot === slot), true);
  }

  // Step by step, it would take a press for each level.
  function openRun(start) {
    const within = new Set([start]);
    for (let id = start + 1; id < nodes.length; id++) {
      if (!within.has(home.parent[id]) || runs.has(id)) continue;
      within.add(id);
      isOpen[id] = 1;
    }
  }

  function activate(position) {
    const row = rows[(current = position)];
    if (refers(row)) return follow(row.id, true);
    if (folds(row)) isOpen[row.id] ^= 1;
    if (runs.has(row.id) && isOpen[row.id]) openRun(row.id);
    rows = unfolded(graph, home, isOpen);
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
      Backspace: goBack,
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }

  // What one match unfolded is folded again for the next, or typing would leave a trail of them.
  let beforeSearch = null;
  function showMatch(wanted, id) {
    beforeSearch ??= isOpen.slice();
    pattern = wanted;
    if (id !== undefined) {
      isOpen.set(beforeSearch);
      reveal(id, false);
    } else {
      pages.show(rows.length, current);
    }
    if (!pattern) beforeSearch = null;
  }

  function unfoldAll() {
    isOpen.fill(1);
    reveal(rows[current].id, false);
  }

  function foldAll() {
    rows = unfolded(graph, home, isOpen.fill(0));
    select(0, false);
  }

  rows = unfolded(graph, home, isOpen);
  pages.show(rows.length);
  back.hidden = true;
  const search = searchBox(graph, showMatch, () => select(current, true));
  return html(
    "div",
    { class: `outline ${graph.layout} ${nodes.length <= FEW_NODES ? "few" : ""}` },
    html("h3", {}, title),
    html("div", { class: "bar tools" }, search, bar(button("Unfold all", unfoldAll), button("Fold all", foldAll), back)),
    html("div", { class: "panes" }, side, html("div", {}, tree, pages.element)),
    html("p", { class: "hint keys" }, "/ searches, and Enter there finds the next match. In the tree ↑ ↓ move, ← → fold and unfold, and Backspace goes back."),
  );
}
