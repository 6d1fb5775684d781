// The pages of a large ontology.

import assert from "node:assert/strict";
import { test } from "node:test";

import { CL, CL_EDITED, CL_EL, FAULTY, OBO, PIZZA, ontology, range } from "./inputs.js";
import { example, file, once, page, pageOf, whycert } from "./whycert.js";

const EL = ["--logic", "el"];
const GOAL = "CL_0002678 SubClassOf CL_0000255";

const taxonomy = pageOf("taxonomy", 0, "classify", CL, ...EL);
const justifications = pageOf("justifications", 0, "justify", CL_EL, GOAL, "--all");
const listed = once(() => JSON.parse(whycert(0, "justify", CL_EL, GOAL, "--all", "--json")).justifications);
const repairs = pageOf("many-ways", 0, "repair", CL_EL, GOAL, "--all");
const wordy = file("wordy.ofn", ontology(`SubClassOf(:A ObjectIntersectionOf(${range(60, (at) => `:Part${at}`).join(" ")}))`));
const long = pageOf("long", 0, "justify", wordy, "A SubClassOf Part0");
const few = pageOf("few", 0, "justify", example("academic.ofn"), "Dean SubClassOf Researcher", "--all");
const diff = pageOf("diff", 1, "diff", CL, CL_EDITED, ...EL);
const debug = pageOf("debug", 1, "debug", CL, ...EL);
const faults = pageOf("faults", 1, "debug", FAULTY);
const no = pageOf("no", 1, "prove", CL, "CL_0000540 SubClassOf CL_0000100", ...EL);
const inconsistent = pageOf("inconsistent", 1, "debug", file("i.ofn", ontology("ClassAssertion(owl:Nothing :i)")));
const meaty = pageOf("meaty", 1, "prove", PIZZA, "American SubClassOf VegetarianPizza");
const FLOWER = ["SubClassOf(:Flower ObjectSomeValuesFrom(:partOf :Plant))", "TransitiveObjectProperty(:partOf)"];
const PETAL = "SubClassOf(:Petal ObjectSomeValuesFrom(:partOf :Flower))";
const edges = pageOf("edges", 1, "diff", file("old.ofn", ontology(FLOWER)), file("new.ofn", ontology(FLOWER, PETAL)));
const SOUND = ["DisjointClasses(:Cell :Organ)", "SubClassOf(:Neuron :Cell)"];
const slip = file("slip.ofn", ontology("SubClassOf(:Neuron :Organ)", SOUND));
const ranked = pageOf("ranked", 1, "debug", slip, "--since", file("sound.ofn", ontology(SOUND)));
const limit = page("limit", (output) => {
  whycert(0, "prove", CL_EL, GOAL, "-o", output);
  whycert(3, "classify", CL_EL, "--max-facts", "5", "-o", output);
});

// Without the id that follows a label.
const bare = (name) => name.replace(/ \(\w+\)$/, "");

export function ontologies(reader, screen) {
  const found = async () => bare(await reader.text(".card h4"));

  test("a taxonomy opens on its main branches", async () => {
    await reader.open(taxonomy());
    const rows = (await reader.texts("[role=treeitem] .label")).map(bare);
    assert.deepEqual(rows.slice(0, 2), ["owl:Thing", "continuant"]);
    assert.ok(rows.length <= 40 && !rows.some((it) => it.includes("obsolete")), rows.join("\n"));
    assert.equal(rows.filter((it) => /^\d+ (classes with nothing|individuals)/.test(it)).length, 2);
  });

  test("a class is found by its id, its IRI and a label with a quote", async () => {
    await reader.open(taxonomy());
    for (const [query, name] of [
      ["CL:0000100", "motor neuron"],
      ["Peyer's patch", "Peyer's patch"],
      [`${OBO}CL_0000100`, "motor neuron"],
      ["peyer’s patch", "Peyer's patch"],
      ["obo:CL_0000100", "motor neuron"],
      ["CL:0000845", "marginal zone B cell of spleen"],
    ]) {
      await reader.search(query);
      assert.deepEqual([await found(), bare(await reader.selected())], [name, name]);
    }
    await reader.search("CL:00001000");
    assert.equal(await reader.text(".search [role=status]"), "no match");
  });

  test("the exact match comes first, with all its parents and children", async () => {
    await reader.open(taxonomy());
    await reader.search("motor neuron");
    assert.equal(await found(), "motor neuron");
    assert.equal(await reader.count("[aria-label=Children] li"), 16);
    await reader.click("[aria-label='Next match']");
    assert.match(await reader.text(".search [role=status]"), /^match 2 of/);
    assert.match(await found(), /.motor neuron|motor neuron./);
    await reader.click("[aria-label='Previous match']");
    assert.equal(await found(), "motor neuron");

    await reader.search("upper motor neuron");
    const parents = (await reader.texts("[aria-label=Parents] li")).map(bare);
    assert.deepEqual(parents.sort(), ["eukaryotic cell", "glutamatergic neuron", "motor neuron"]);
    await reader.assertReadable();
    await reader.click("[aria-label=Parents] button", "glutamatergic");
    assert.equal(await found(), "glutamatergic neuron");
    await reader.click("button", "Back");
    assert.equal(await found(), "upper motor neuron");
  });

  test("448 justifications start with what they share, and count each axiom", async () => {
    await reader.open(justifications());
    const counts = new Map();
    for (const { number } of listed().flat()) counts.set(number, (counts.get(number) ?? 0) + 1);
    const common = [...counts].filter((it) => it[1] === 448).map((it) => it[0]).sort((a, b) => a - b);
    const sentence = `10 axioms are common to all 448 justifications: [${common.join("], [")}].`;
    assert.ok((await reader.text(".answer p")).startsWith(sentence));
    const rows = await reader.texts(".list td");
    await reader.click(".list + .pager button", "Next");
    rows.push(...(await reader.texts(".list td")));
    const shown = rows.flatMap((it, at) => (at % 2 ? [] : [[Number(/\d+/.exec(it)), Number(rows[at + 1])]]));
    assert.deepEqual(new Map(shown), counts);
  });

  test("a long list of repairs starts with the first few, and what they would lose", async () => {
    await reader.open(repairs());
    assert.deepEqual((await reader.texts(".lead")).slice(0, 3), ["Repair 1:", "Repair 2:", "Repair 3:"]);
    assert.ok((await reader.place("p", "Repair 1 would lose")).top < (await reader.place(".list")).top);
  });

  test("a long axiom is cut until it is opened", async () => {
    await reader.open(long());
    assert.match(await reader.text(".line"), /^.{150,250} … Show all$/);
    await reader.click(".line button");
    assert.equal((await reader.text(".line")).match(/Part\d+/g).length, 60);
  });

  test("a repair in the grid meets every justification", async () => {
    await reader.open(few());
    await reader.click(".grid button", "R1");
    assert.equal(await reader.count("th[title^=Justification]"), 3);
    for (const column of [2, 3, 4]) assert.ok((await reader.texts(`.chosen td:nth-of-type(${column})`)).includes("●"));
    assert.equal(await reader.count(".network .given"), await reader.count(".grid button"));
  });

  test("a diff is grouped by edit, in whole words, and each group opens", async () => {
    await reader.open(diff());
    await reader.click("button", "Fold all");
    const edits = await reader.texts("[aria-level='1'] .label");
    assert.ok(edits.some((it) => /by adding .*'motor neuron.* SubClassOf 'glutamatergic/.test(it)), edits.join("\n"));
    assert.equal(await reader.count("[aria-level='2']"), 0);
    await reader.click("[aria-level='1'] .twist");
    assert.match(await reader.text("[aria-level='2'] .label"), / SubClassOf /);
    await reader.click("[aria-level='2'][aria-expanded] .twist");
    assert.match(await reader.text("[aria-level='3'] .label"), /^with \[\d+\]/);
    await reader.assertReadable();
  });

  test("debug has the repairs near the top, and says what it cuts", async () => {
    for (const path of [debug(), faults()]) {
      await reader.open(path);
      assert.ok((await reader.place(".lead", "Repair 1")).top < screen.height / 2);
    }
    assert.match(await reader.text(".answer"), /This explains \d+ of 30 faults/);
    await reader.click(".list .more");
    assert.match(await reader.text(".list"), /DerivedClass199/);
    await reader.assertReadable();
  });

  test("a diff has the edges under their edit", async () => {
    await reader.open(edges());
    const gained = await reader.texts("[aria-level='2'] .label");
    assert.deepEqual(gained.map((it) => /^Petal SubClassOf partOf some (\w+)/.exec(it)?.[1]).sort(), ["Flower", "Plant"]);
  });

  test("the first repair is the new axiom, and a later one says what it drops", async () => {
    await reader.open(ranked());
    assert.match(await reader.text(".line"), /^new: \[1\] Neuron SubClassOf Organ/);
    assert.deepEqual(await reader.texts(".line .new"), ["new"]);
    assert.ok((await reader.texts(".said")).some((it) => it.startsWith("It would drop 1 constraint")));
  });

  test("a counter-example in DL has each kind of link once", async () => {
    await reader.open(meaty());
    const [boxes, captions] = screen.width > 500 ? [".box title", ".caption title"] : ["[role=treeitem]", "code.edge"];
    const texts = (selector) => reader.tab.$$eval(selector, (all) => all.map((it) => it.textContent));
    const elements = await texts(boxes);
    assert.match(elements[0], /is: American\s*is not: VegetarianPizza/);
    assert.equal(elements.filter((it) => it.includes("PeperoniSausageTopping")).length, 1);
    assert.deepEqual((await texts(captions)).filter((it) => /hasTopping, hasTopping|inverse/.test(it)), []);
  });

  test("a run that hits a limit leaves a page that says so", async () => {
    await reader.open(limit());
    assert.deepEqual(await reader.texts(".verdict"), ["undecided"]);
    assert.match(await reader.text("h2"), /--max-facts/);
  });

  test("a verified no is headed by what is so", async () => {
    await reader.open(inconsistent());
    assert.equal(await reader.text("h2"), "refuted in fact, the ontology is inconsistent");
  });

  test("a page says which axioms were left out", async () => {
    await reader.open(no());
    assert.match(await reader.text(".answer h2"), /^refuted in fact, in the supported part.* is not entailed/);
    const [count] = /\d+/.exec(await reader.text(".remark h2"));
    await reader.click(".remark summary");
    await reader.tab.waitForSelector(".remark .list");
    assert.equal(await reader.count(".remark td"), Math.min(20, Number(count)));
    assert.match(await reader.text(".remark td"), /^\[\d+\] .+ \(cl\.ofn:\d+\)$/);
    await reader.assertReadable();
  });
}
