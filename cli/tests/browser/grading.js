// The page of a grader's run, against the lines that the same run writes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { CHAINS, TASKS } from "./inputs.js";
import { folder, once, page, whycert } from "./whycert.js";

const report = page("grading", (output) => whycert(0, "grade", TASKS, CHAINS, "--html", output, "-o", "scores.jsonl"));
const scores = once(() => readFileSync(join(folder, "scores.jsonl"), "utf8").trim().split("\n").map((it) => JSON.parse(it)));

// Runs in the page: turns through all the pages of the items, and gives each one's id and reason.
function allItems() {
  const [items, next] = [[], document.querySelector("#items .pager button + button")];
  for (; ; next.click()) {
    for (const it of document.querySelectorAll(".item")) items.push([it.querySelector("b").textContent, it.querySelector(".why")?.textContent]);
    if (next.getAttribute("aria-disabled") === "true") return items;
  }
}

export function grading(reader) {
  const ids = async () => (await reader.tab.evaluate(allItems)).map((it) => it[0]).sort();
  const idsOf = (has) => scores().filter(has).map((it) => it.id).sort();

  test("every failure is listed, with a reason", async () => {
    await reader.open(report());
    const items = await reader.tab.evaluate(allItems);
    assert.deepEqual(items.map((it) => it[0]).sort(), idsOf((it) => it.outcome !== "valid"));
    assert.deepEqual(items.filter((it) => !it[1]), []);
  });

  test("every figure leads to its items", async () => {
    await reader.open(report());
    assert.equal(await reader.count("td"), await reader.count("td a[data-listing]"));
    await reader.click("td a");
    assert.match(await reader.text("#items h2"), /^answer accuracy/);
    await reader.click("#items button", "Yes");
    assert.deepEqual(await ids(), idsOf((it) => it.answer_correct));
    await reader.click("svg a text", "invented-premise");
    assert.deepEqual(await ids(), idsOf((it) => it.errors[0]?.kind === "invented-premise"));
  });

  test("an item has its task, its completion and the step that fails", async () => {
    await reader.open(report());
    const { id, errors } = scores().find((it) => it.errors[0]?.kind === "invented-premise" && it.errors[0].text);
    await reader.search(id, "#items input");
    assert.equal(await reader.text(".item[open] b"), id);
    const names = await reader.texts(".item[open] dt");
    for (const name of ["Theory", "Goal", "Completion", "Faults"]) assert.ok(names.includes(name), name);
    assert.equal(await reader.text(".item[open] mark"), errors[0].text);
    await reader.assertReadable();
  });
}
