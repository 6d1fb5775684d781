// The items behind the figure that the reader picked.

const ITEMS_A_PAGE = 25;

// The completion with each step at fault marked, where it is found as it was written.
function withFaults(completion, reasons) {
  const pieces = [];
  let done = 0;
  for (const { step } of reasons) {
    const at = step ? completion.indexOf(step, done) : -1;
    if (at < 0) continue;
    pieces.push(completion.slice(done, at), html("mark", {}, step));
    done = at + step.length;
  }
  return [pieces, completion.slice(done)];
}

function itemView(item, theories) {
  const tone = { valid: "given", unproved: "undecided" }[item.outcome] ?? "failed";
  const reason = ({ text, step }) => [text[0].toUpperCase() + text.slice(1), step && [": ", html("q", {}, step)]];
  const summary = html(
    "summary",
    {},
    html("span", { class: `verdict ${tone}` }, item.outcome),
    html("b", {}, item.id),
    html("span", { class: "hint" }, ` reward ${item.reward.toFixed(2)}`),
    item.reasons.length > 0 && html("div", { class: "why" }, reason(item.reasons[0])),
  );
  const field = (name, content) => content && [html("dt", {}, name), html("dd", {}, content)];
  const fields = html(
    "dl",
    {},
    field("Theory", theories[item.theory]),
    field(item.kind === "entailed" ? "Goal" : `Goal (${item.kind})`, item.goal),
    field("Right answer", item.truth),
    field("Completion", item.completion && withFaults(item.completion, item.reasons)),
    field("Answer given", item.field !== item.completion && item.field),
    field("Faults", item.reasons.length > 0 && html("ul", {}, item.reasons.map((it) => html("li", {}, reason(it))))),
  );
  return html("details", { class: "item" }, summary, fields);
}

function listingView({ title, run, items, parts, records }, { runs, theories }, firstPart) {
  const { name, count, items: all } = runs[run];
  const choices = [["All", items], ...parts];
  let [choice, pattern, kept] = [firstPart, null, []];
  const list = html("div");
  const pages = pager(ITEMS_A_PAGE, (from, to) => {
    const view = (it) => (records.length > 0 ? html("p", {}, it) : itemView(all[it], theories));
    list.replaceChildren(...kept.slice(from, to).map(view));
    if (kept.length === 0) list.append(html("p", {}, "There is none."));
    list.querySelector("details")?.setAttribute("open", "");
  });
  const buttons = choices.map(([text, members], position) =>
    button(`${text} ${number(members.length)}`, () => show(position)),
  );
  function show(position) {
    choice = position;
    buttons.forEach((it, own) => it.setAttribute("aria-pressed", own === choice));
    const has = ({ id, goal, completion }) => !pattern || [id, goal, completion].some((it) => pattern.test(it));
    kept = records.length > 0 ? records : choices[choice][1].filter((it) => has(all[it]));
    pages.show(kept.length);
  }
  function input(event) {
    pattern = patternOf(event.target.value);
    show(choice);
  }
  show(choice);
  const field = { type: "search", placeholder: "Id, goal or completion", "aria-label": "Filter the items", input };
  const cut = `This page holds ${number(all.length)} of the run's ${number(count)} items. The option -o writes a line for each.`;
  return [
    html("h2", {}, title, " ", html("small", {}, name)),
    all.length < count && html("p", { class: "hint" }, cut),
    records.length === 0 && bar(buttons, html("input", field)),
    list,
    pages.element,
  ];
}

function startReport() {
  const data = JSON.parse(document.getElementById("data").textContent);
  const section = document.getElementById("items");
  function show(listing, part) {
    section.replaceChildren();
    filled(section, {}, listingView(data.listings[listing], data, Number(part ?? 0)));
  }
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-listing]");
    if (link) show(link.dataset.listing, link.dataset.part);
  });
  document.getElementById("theme").addEventListener("click", switchTheme);
  if (data.listings.length > 0) show(0);
}

startReport();
