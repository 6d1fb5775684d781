// Each format through the program that reads it: Chromium, Graphviz, Mermaid and markdown-it.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import markdownIt from "markdown-it";
import { chromium } from "playwright-core";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const WHYCERT = process.env.WHYCERT ?? beside("../../../target/debug/whycert");
const PROGRAM = beside("../../../examples/academic.dl");
const ONTOLOGY = beside("../../../examples/academic.ofn");

const folder = mkdtempSync(join(tmpdir(), "whycert-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
const complaints = [];
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(complaints, []);
});

function whycert(...words) {
  const { status, stdout, stderr } = spawnSync(WHYCERT, words, { cwd: folder, encoding: "utf8" });
  assert.ok(status === 0 || status === 1, stderr);
  return stdout;
}

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

async function open(...words) {
  whycert(...words, "-o", "page.html");
  const page = await browser.newPage({ offline: true });
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (it) => it.url().endsWith("/page.html") || complaints.push(it.url()));
  await page.goto(pathToFileURL(join(folder, "page.html")).href);
  return page;
}

const selected = (page) => page.locator("[aria-selected=true] code").first().textContent();

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("a proof folds and is searched by keyboard", async () => {
  const page = await open("prove", PROGRAM, "person(erin)");
  const rows = page.getByRole("treeitem");
  assert.equal(await rows.count(), 3);
  await press(page, "/", "ArrowDown", "ArrowLeft");
  assert.equal(await rows.count(), 1);
  await press(page, "ArrowRight", "ArrowRight");
  assert.equal(await selected(page), "researcher(erin)");
  await press(page, "ArrowLeft", "ArrowLeft", "Enter", "/");
  assert.equal(await rows.count(), 1);
  await page.keyboard.type("STUDENT(e");
  assert.equal(await selected(page), "student(erin)");
  assert.equal(await page.locator("mark").textContent(), "student(e");
});

test("a proof of 100,000 steps keeps the document small", async () => {
  const edges = Array.from({ length: 50_000 }, (_, at) => `edge(n${at}, n${at + 1}).`);
  const text = `reach(n0). reach(Y) :- edge(X, Y), reach(X).\n${edges.join("\n")}`;
  const page = await open("prove", file("chain.dl", text), "reach(n50000)");
  await page.getByRole("searchbox").fill("reach(n0)");
  assert.equal(await selected(page), "reach(n0)");
  await page.getByRole("button", { name: "Unfold all" }).click();
  assert.equal(await page.getByText("of 100,001").count(), 1);
  assert.ok((await page.locator("*").count()) < 3000);
});

test("the waves are read by keyboard, and dark mode follows the system", async () => {
  const page = await open("model", PROGRAM);
  const { waves } = JSON.parse(whycert("model", PROGRAM, "--json"));
  assert.equal(await page.locator(".chart .new").count(), waves.length);
  await page.locator(".chart").press("ArrowRight");
  const text = `Wave 1: ${waves[1] - waves[0]} new, ${waves[1]} in all.`;
  assert.equal(await page.getByText(text).count(), 1);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await background(), "rgb(255, 255, 255)");
  await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await background(), "rgb(15, 19, 25)");
  await page.getByRole("button", { name: "Light / dark" }).click();
  assert.equal(await background(), "rgb(255, 255, 255)");
});

test("a repair in the grid meets every justification", async () => {
  const page = await open("justify", ONTOLOGY, "Dean SubClassOf Researcher", "--all");
  await page.getByRole("button", { name: "R1" }).press("Enter");
  const count = await page.locator("th[title^=Justification]").count();
  assert.ok(count > 1);
  for (let column = 1; column <= count; column++) {
    assert.ok((await page.locator(`.chosen td:nth-of-type(${column})`).allTextContents()).includes("●"));
  }
  const repairs = await page.locator(".grid button").count();
  assert.equal(await page.locator(".network .given").count(), repairs);
});

// Each of these must come out as it went in.
const PIECES = ["</script><i>x</i>", "a|b", "`c`", "&lt;", "**d**", "$$e$$", "[f](g)", "%%{h}%%", "::error", "#35;"];
const LABEL = `${PIECES.join(" ")} \\" \\\\N \\\\| direction TB \u001b[2J\nz`;
const AWKWARD = file(
  "awkward.ofn",
  `Prefix(:=<http://e/>) Ontology(SubClassOf(:A :B) SubClassOf(:B :C) SubClassOf(:A ObjectSomeValuesFrom(:r :B))
   AnnotationAssertion(rdfs:label :A "${LABEL}") AnnotationAssertion(rdfs:label :r "r ${LABEL}"))`,
);
const QUESTIONS = [
  ["prove", AWKWARD, "SubClassOf(:A :C)", "SubClassOf(:A owl:Nothing)"],
  ["repair", AWKWARD, "SubClassOf(:A :C)", "--all"],
];

async function assertStaysText(page) {
  const text = await page.locator("main").textContent();
  for (const piece of [...PIECES, '"', "\\N"]) assert.ok(text.includes(piece), `${piece} in ${text}`);
  assert.equal(await page.locator("main :is(i, script, a, math)").count(), 0);
  assert.ok(!text.includes("\u001b"));
}

async function pageOf(markup) {
  const page = await browser.newPage({ offline: true });
  await page.setContent(`<main>${markup}</main>`);
  return page;
}

const READERS = {
  html: (words) => open(...words),
  markdown: (words) => pageOf(markdownIt({ html: true }).render(whycert(...words, "--format", "markdown"))),
  dot: (words) => pageOf(execFileSync("dot", ["-Tsvg"], { input: whycert(...words, "--format", "dot") })),
  async mermaid(words) {
    const page = await pageOf("");
    await page.addScriptTag({ path: beside("node_modules/mermaid/dist/mermaid.min.js") });
    await page.evaluate(async (text) => {
      document.querySelector("main").innerHTML = (await mermaid.render("picture", text)).svg;
    }, whycert(...words, "--format", "mermaid"));
    return page;
  },
};

for (const [format, read] of Object.entries(READERS)) {
  test(`labels stay text in ${format}`, async () => {
    for (const words of QUESTIONS) await assertStaysText(await read(words));
  });
}
