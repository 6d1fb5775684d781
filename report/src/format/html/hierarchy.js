// A taxonomy. A tree has each class under one parent, so a card beside it has all its neighbours.

const NEIGHBOURS_AT_FIRST = 40;

// The quotes and escapes of a label are for a parser.
const unquoted = (name) => name.replace(/^'((?:[^'\\]|\\.)*)'/, (_, label) => label.replace(/\\(['\\])/g, "$1"));

function hierarchy(graph) {
  const { nodes, notes, aliases } = graph;
  const isGroup = (id) => aliases[id].length === 0;
  const parents = nodes.map(() => []);
  // A group is no class, and stands right under the root.
  nodes.forEach((node, id) => node.edges.forEach(([to]) => parents[to].push(isGroup(id) ? 0 : id)));
  const childrenOf = (id) => nodes[id].edges.map(([to]) => to);

  function card(id, follow) {
    const link = (to) => html("li", {}, button(named(unquoted(nodes[to].label)), () => follow(to)));
    const list = (title, ids) => [
      html("h5", {}, `${title} (${number(ids.length)})`),
      html("ul", { "aria-label": title }, abridged(ids, NEIGHBOURS_AT_FIRST, link)),
    ];
    const isPlaced = !isGroup(id) && nodes[id].role !== "failed";
    return [
      html("h4", {}, named(unquoted(nodes[id].label))),
      [aliases[id].slice(0, 1), nodes[id].notes.map((it) => notes[it])].flat().map((it) => html("code", {}, it)),
      isPlaced && id > 0 && list("Parents", parents[id]),
      isPlaced && nodes[id].role !== "given" && list("Children", childrenOf(id)),
    ];
  }
  return outline(graph, { card, nameOf: unquoted });
}
