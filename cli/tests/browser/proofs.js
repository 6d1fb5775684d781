// Proofs and models.

import assert from "node:assert/strict";
import { test } from "node:test";

import { chain, ontology } from "./inputs.js";
import { example, file, once, pageOf, whycert } from "./whycert.js";

const PROGRAM = example("academic.dl");
const pets = ontology("SubClassOf(:Pet ObjectUnionOf(:Cat :Dog)) SubClassOf(:Cat :Animal) SubClassOf(:Dog :Animal)");

const small = pageOf("small", 0, "prove", PROGRAM, "person(erin)");
const seven = pageOf("seven", 0, "prove", file("seven.dl", "a. b. c. d. left :- a, b. right :- c, d. top :- left, right."), "top");
const deep = pageOf("deep", 0, "prove", file("chain.dl", chain(50_000)), "reach(n50000)");
const folded = pageOf("folded", 0, "prove", file("short.dl", chain(60)), "reach(n60)");
const shared = pageOf("shared", 0, "prove", file("shared.dl", "a. b :- a. c :- b. d :- b. e :- c, d."), "e");
const cases = pageOf("cases", 0, "prove", file("pets.ofn", pets), "Pet SubClassOf Animal");
const model = pageOf("model", 0, "model", PROGRAM);
const waves = once(() => JSON.parse(whycert(0, "model", PROGRAM, "--json")).waves);

export function proofs(reader, screen) {
  const rows = () => reader.count("[role=treeitem]");

  test("a proof folds and is searched by keyboard", async () => {
    await reader.open(seven());
    assert.equal(await rows(), 7);
    await reader.press("/", "ArrowDown", "ArrowLeft");
    assert.equal(await rows(), 1);
    await reader.press("ArrowRight", "ArrowRight");
    assert.equal(await reader.selected(), "left");
    await reader.press("ArrowLeft", "ArrowLeft", "Enter", "/");
    assert.equal(await rows(), 1);
    await reader.tab.keyboard.type("RIG");
    assert.equal(await reader.selected(), "right");
    assert.equal(await reader.text("mark"), "rig");
  });

  test("paths start at the theory's folder or repository", async () => {
    await reader.open(small());
    for (const source of await reader.texts(".source")) assert.match(source, /^\((examples\/)?academic\.dl:\d+\)$/);
    assert.match(await reader.text("#theory"), /^(examples\/)?academic\.dl$/);
  });

  test("a proof of 100,000 steps keeps the document small and its rows wide", async () => {
    await reader.open(deep());
    await reader.search("reach(n25000)");
    assert.equal(await reader.selected(), "reach(n25000)");
    await reader.click("button", "Unfold all");
    assert.match(await reader.text(".outline .pager [role=status]"), /of 100,00\d$/);
    assert.ok((await reader.count("*")) < 4000);
    const { width } = await reader.place("[aria-selected=true] > div");
    assert.ok(width > screen.width * 0.6, `${width}`);
  });

  test("a long recursion is folded down to its base, and one press opens it", async () => {
    await reader.open(folded());
    const facts = async () => (await reader.texts(".label")).filter((it) => it.startsWith("reach("));
    const first = await facts();
    assert.ok(first.length < 8 && first.includes("reach(n0)"), first.join());
    assert.match(await reader.text("[role=tree]"), /\d\d more levels of \[2\]/);
    await reader.click("[aria-expanded=false] .twist");
    assert.equal(new Set(await facts()).size, 61);
    await reader.assertReadable();
  });

  test("there is a way back from a shared subproof", async () => {
    await reader.open(shared());
    const isAtReference = async () => (await reader.count(".reference[aria-selected=true]")) === 1;
    await reader.click(".reference .label");
    assert.deepEqual([await reader.selected(), await isAtReference()], ["b", false]);
    await reader.click("button", "Back");
    assert.deepEqual([await reader.selected(), await isAtReference()], ["b", true]);
    await reader.press("Enter");
    assert.ok(!(await isAtReference()));
    await reader.press("Backspace");
    assert.ok(await isAtReference());
  });

  test("a proof by cases has a branch for each", async () => {
    await reader.open(cases());
    const branches = ["Pet SubClassOf Cat or Dog", "Cat and Pet SubClassOf Animal", "Dog and Pet SubClassOf Animal"];
    assert.deepEqual(await reader.texts("[aria-level='2'] .label"), branches);
  });

  test("the waves are read by keyboard, and the page turns dark", async () => {
    await reader.open(model());
    const [start, first] = waves();
    assert.equal(await reader.count(".chart .new"), waves().length);
    await reader.tab.focus(".chart");
    await reader.press("Home", "ArrowRight");
    assert.equal(await reader.text(".chart + p"), `Wave 1: ${first - start} new, ${first} in all.`);
    const background = () => reader.tab.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await background(), "rgb(255, 255, 255)");
    await reader.click("#theme");
    assert.equal(await background(), "rgb(15, 19, 25)");
  });
}
