// The search box of a graph, and the order of its matches.

// Exact names and ids first, then names that start so, other names, aliases, and notes.
function matches({ nodes, notes, aliases }, pattern) {
  const within = (before, after) => new RegExp(`${before}(?:${pattern.source})${after}`, "iu");
  // A label is in quotes, and may have an id after it.
  const [name, start, id] = [within("^'?", "(?:'?$|' | \\(\\S+\\)'$)"), within("^'?", ""), within("(?:^|[/#])", "$")];
  const isInNote = notes.map((it) => pattern.test(it));
  const ranks = [[], [], [], [], []];
  nodes.forEach((node, position) => {
    const [isInLabel, others] = [pattern.test(node.label), aliases?.[position].filter((it) => pattern.test(it)) ?? []];
    const rank = [
      (isInLabel && name.test(node.label)) || others.some((it) => name.test(it) || id.test(it)),
      isInLabel && start.test(node.label),
      isInLabel,
      others.length > 0,
      node.notes.some((it) => isInNote[it]),
    ].indexOf(true);
    ranks[rank]?.push(position);
  });
  return ranks.flat();
}

// Calls `show(pattern, id)` with each match that the reader turns to, or with no id if there is none.
function searchBox(graph, show, leave) {
  let [pattern, hits, hit] = [null, [], 0];
  const status = html("span", { role: "status" });
  const turn = (text, title, by) => filled(button(text, () => step(by)), { title, "aria-label": title }, []);
  const buttons = [turn("↑", "Previous match", -1), turn("↓", "Next match", 1)];
  function describe() {
    const found = hits.length > 0 ? `match ${number(hit + 1)} of ${number(hits.length)}` : "no match";
    status.textContent = pattern ? found : "";
    for (const it of buttons) it.hidden = hits.length < 2;
  }
  function step(by) {
    hit = (hit + by + hits.length) % hits.length || 0;
    describe();
    show(pattern, hits[hit]);
  }
  function input(event) {
    pattern = patternOf(event.target.value);
    [hits, hit] = [pattern ? matches(graph, pattern) : [], 0];
    step(0);
  }
  function keydown(event) {
    if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
    else if (event.key === "ArrowDown") leave();
    else return;
    event.preventDefault();
  }
  describe();
  const placeholder = graph.aliases ? "Name, id or IRI" : "Search";
  const field = { type: "search", placeholder, "aria-label": `Search: ${graph.title}`, autocapitalize: "off" };
  return html("div", { class: "bar search" }, html("input", { ...field, input, keydown }), buttons, status);
}
