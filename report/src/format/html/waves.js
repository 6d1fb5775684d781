// The waves of a model: a bar for each or, in a long run, for each few. Its solid top is what is new.

const MOST_BARS = 120;
const CHART_HEIGHT = 200;

// Across, all is in per cent, so that the chart fits any width and its text keeps its size.
function waves(sizes) {
  const span = Math.ceil(sizes.length / MOST_BARS);
  const count = Math.ceil(sizes.length / span);
  const most = Math.max(1, sizes.at(-1));
  const across = (bars) => `${(100 * bars) / count}%`;
  const level = (size) => CHART_HEIGHT * (1 - size / most);
  const labelEvery = Math.ceil(count / (isNarrow() ? 5 : 10));
  const status = html("p", { role: "status" });
  let picked = 0;
  const bars = Array.from({ length: count }, (_, position) => {
    const [from, to] = [position * span, Math.min(sizes.length, (position + 1) * span) - 1];
    const [before, after] = [sizes[from - 1] ?? 0, sizes[to]];
    const name = from === to ? `Wave ${number(to)}` : `Waves ${number(from)} to ${number(to)}`;
    const column = { x: across(position + 0.1), width: across(0.8) };
    const below = { class: "note", x: across(position + 0.5), y: CHART_HEIGHT + 16, "text-anchor": "middle" };
    const element = svg(
      "g",
      { pointerenter: () => pick(position) },
      svg("rect", { x: across(position), width: across(1), height: CHART_HEIGHT, fill: "transparent" }),
      svg("rect", { ...column, class: "old", y: level(before), height: level(0) - level(before) }),
      svg("rect", { ...column, class: "new", y: level(after), height: level(before) - level(after) }),
      position % labelEvery === 0 && svg("text", below, number(from)),
    );
    return { element, text: `${name}: ${number(after - before)} new, ${number(after)} in all.` };
  });
  function pick(position) {
    bars[picked].element.classList.remove("picked");
    picked = Math.max(0, Math.min(position, count - 1));
    bars[picked].element.classList.add("picked");
    status.textContent = bars[picked].text;
  }
  function keydown(event) {
    const position = { ArrowLeft: picked - 1, ArrowRight: picked + 1, Home: 0, End: count }[event.key];
    if (position === undefined) return;
    event.preventDefault();
    pick(position);
  }
  const rules = [...new Set([0, Math.round(most / 2), most])].map((size) => [
    svg("line", { class: "rule", x2: "100%", y1: level(size), y2: level(size) }),
    svg("text", { class: "note", x: -6, y: level(size) + 4, "text-anchor": "end" }, number(size)),
  ]);
  status.textContent = "The solid part of a bar is new. Point at one, or use the arrow keys, for its numbers.";
  const title = "Facts after each wave";
  const style = `padding-left: ${number(most).length * CHARACTER + 10}px`;
  const picture = svg("svg", { width: "100%", height: CHART_HEIGHT + 22 }, rules, bars.map((it) => it.element));
  const frame = { class: "chart", style, tabindex: 0, role: "img", "aria-label": title, keydown };
  return [html("h3", {}, title), html("div", frame, picture), status];
}
