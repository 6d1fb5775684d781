// What explains a program's answers: causes, repairs, absences, assumptions and values.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { chain, range } from "./inputs.js";
import { example, file, folder, once, page, pageOf, whycert } from "./whycert.js";

const ACCESS = example("access.dl");
const FRIENDS = file(
  "friends.dl",
  `${range(15, (at) => `friend(f${at}). debt(f${at}).`).join("\n")} barred(x). known(x). vouches(x).
   welcome :- friend(F), not barred(F). trusted :- friend(F), known(F), vouches(F), not barred(F).`,
);
const SHAPES = file(
  "shapes.dl",
  `.type Point = [x: float, y: float]
   .type Shape = Circle {centre: Point, radius: float} | Dot {}
   .functor twice(x: number): number
   .decl shape(s: Shape, size: number)
   .decl may(student: symbol, professor: symbol)
   .decl advisor(student: symbol, professor: symbol) choice-domain student
   .output shape, advisor
   shape($Circle([0.5, -1.25], 0.5 * 1.5), @twice(2)).
   may("erin", "alice"). may("erin", "bob"). advisor(s, p) :- may(s, p).`,
);

const gap = file("gap.dl", chain(60).replace("edge(n9, n10).", ""));
const whyNot = pageOf("why-not", 1, "prove", gap, "reach(n60)");
const repairs = pageOf("repairs", 3, "repair", ACCESS, "allowed(bob)", "--all");
const manyRepairs = pageOf("many-repairs", 3, "repair", FRIENDS, "trusted", "--all");
const listed = once(() => JSON.parse(whycert(3, "repair", FRIENDS, "trusted", "--all", "--json")).repairs);
const absence = pageOf("absence", 0, "justify", ACCESS, "allowed(ann)");
const absences = pageOf("absences", 0, "justify", FRIENDS, "welcome", "--all");
const assumed = page("assumed", (output) => {
  const source = file("twice.c", "int twice(int x) { return 2 * x; }");
  execFileSync("cc", ["-shared", "-fPIC", source, "-o", "libtwice.so"], { cwd: folder });
  whycert(0, "model", SHAPES, "-l", "twice", "-o", output);
});

export function programs(reader) {
  test("why not names the cause, and shows the way to it without a press", async () => {
    await reader.open(whyNot());
    assert.match(await reader.text(".line"), /^edge\(n9, n10\) is not given/);
    const steps = await reader.texts(".label");
    assert.ok(steps.includes("fails: edge(n9, n10)") && steps.length < 45, steps.join("\n"));
  });

  test("a repair sets what it adds apart from what it removes", async () => {
    await reader.open(repairs());
    assert.deepEqual(await reader.texts(".line:has(.add)"), ["add excused(bob)."]);
    assert.equal(await reader.count(".line .remove"), 2);
  });

  test("each of many repairs has one row, with all its changes", async () => {
    await reader.open(manyRepairs());
    const sizes = await reader.tab.$$eval(".list td:last-child", (cells) => cells.map((it) => it.querySelectorAll("b").length));
    assert.ok(sizes.length > 12 && sizes.some((it) => it > 1), sizes.join());
    assert.deepEqual(sizes, listed().slice(0, 20).map((it) => it.length));
  });

  test("a justification has its absences beside it, and before the tree", async () => {
    await reader.open(absence());
    assert.deepEqual(await reader.texts(".lead"), ["Justification 1:", "Justification 1 relies on:"]);
    assert.equal((await reader.texts(".line")).at(-1), "not banned(ann)");
    assert.equal(await reader.count(".grid, .network"), 0);
    await reader.open(absences());
    assert.equal((await reader.texts(".list td")).filter((it) => /^not barred\(f\d+\)$/.test(it)).length, 15);
    assert.ok((await reader.place("th", "Relies on")).top < (await reader.place("h3", "Hitting-set tree")).top);
  });

  test("a model shows records and floats, and says what it assumes and chooses", async () => {
    await reader.open(assumed());
    assert.match(await reader.text("h2"), /^verified (?=.*choices)(?=.*functors)/);
    const cells = await reader.texts(".list td");
    for (const it of ["shape($Circle([0.5, -1.25], 0.75), 4)", "@twice(2) = 4"]) assert.ok(cells.includes(it), it);
  });
}
