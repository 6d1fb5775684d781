// Users' text in each format, through the program that reads it: a browser, Graphviz, Mermaid or markdown-it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

import markdownIt from "markdown-it";

import { beside, file, folder, page, whycert } from "./whycert.js";

// Each of these must come out as it went in.
const PIECES = ["</script><i>x</i>", "a|b", "`c`", "&lt;", "**d**", "$$e$$", "[f](g)", "%%{h}%%", "::error", "#35;"];
const LABEL = `${PIECES.join(" ")} \\" \\\\N \\\\| direction TB \u001b[2J\nz`;
const AWKWARD = file(
  "awkward.ofn",
  `Prefix(:=<http://e/>) Ontology(SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:A ObjectSomeValuesFrom(:r :B))
   AnnotationAssertion(rdfs:label :A "${LABEL}") AnnotationAssertion(rdfs:label :r "r ${LABEL}"))`,
);
const SYMBOL = `"${PIECES.join(" ")} \\" \\\\N"`;
const RULES = "ok(X) :- user(X), not barred(X). paid(X) :- user(X), fee(X).";
const PROGRAM = file("awkward.dl", `user(${SYMBOL}). barred(b). fee(b). ${RULES}`);
const QUESTIONS = [
  [1, "prove", PROGRAM, `paid(${SYMBOL})`],
  [0, "repair", PROGRAM, `ok(${SYMBOL})`, "--all"],
  [0, "justify", PROGRAM, `ok(${SYMBOL})`],
  [1, "diff", file("earlier.dl", `user(b). barred(b). fee(b). ${RULES}`), PROGRAM],
  [1, "prove", AWKWARD, "SubClassOf(:A :C)", "SubClassOf(:A owl:Nothing)"],
  [0, "repair", AWKWARD, "SubClassOf(:A :C)", "--all"],
  [0, "classify", AWKWARD],
];

const graded = page("awkward", (output) => {
  const text = `${LABEL} The answer is false.`;
  const task = file("awkward.jsonl", JSON.stringify({ id: text, theory: `p. % ${PIECES[0]}`, goal: "p", completion: text }));
  whycert(0, "grade", task, task, "--text-field", "completion", "--html", output);
});

export function formats(reader) {
  async function assertStaysText(root) {
    const text = await reader.text(root);
    for (const piece of [...PIECES, '"', "\\N"]) assert.ok(text.includes(piece), `${piece} in ${text}`);
    assert.equal((await reader.tab.$$(`${root} :is(i, script, a, math)`)).length, 0);
    assert.ok(!text.includes("\u001b"));
  }

  const show = (markup) => reader.visit(join(folder, file("shown.html", `<meta charset="utf-8">${markup}`)));
  const showInMain = (markup) => show(`<main>${markup}</main>`);
  const readers = {
    html: show,
    markdown: (text) => showInMain(markdownIt({ html: true }).render(text)),
    dot: (input) => showInMain(execFileSync("dot", ["-Tsvg"], { input })),
    async mermaid(text) {
      await showInMain("");
      await reader.tab.addScriptTag({ path: beside("node_modules/mermaid/dist/mermaid.min.js") });
      await reader.tab.evaluate(async (text) => {
        document.querySelector("main").innerHTML = (await mermaid.render("picture", text)).svg;
      }, text);
    },
  };

  for (const [format, read] of Object.entries(readers)) {
    test(`labels stay text in ${format}`, async () => {
      for (const words of QUESTIONS) {
        await read(whycert(...words, "--format", format));
        await assertStaysText("main");
      }
    });
  }

  test("a completion stays text in a grader's page", async () => {
    await reader.visit(graded());
    await assertStaysText("#items");
  });

  test("a page is dark if the system is", async () => {
    await reader.tab.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
    await reader.visit(graded());
    assert.equal(await reader.tab.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(15, 19, 25)");
  });
}
