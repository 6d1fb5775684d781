// A browser, and what a reader does with it.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

// Milliseconds. On a busy machine a browser can take more than Puppeteer's 30 seconds to start.
const PATIENCE = 180_000;

// Neither browser may look up a host, for a page or for itself.
export const BROWSERS = {
  Chromium: {
    executablePath: process.env.CHROMIUM,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  },
  Firefox: { browser: "firefox", executablePath: process.env.FIREFOX, extraPrefsFirefox: { "network.dns.disabled": true } },
};

// Runs in the page: whatever sticks out of the window, is too small to read, or splits a word.
function flaws() {
  const found = document.documentElement.scrollWidth > innerWidth ? ["the page is wider than the window"] : [];
  const [walker, range] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), new Range()];
  while (walker.nextNode()) {
    const [node, element] = [walker.currentNode, walker.currentNode.parentElement];
    if (!node.data.trim() || !element.checkVisibility()) continue;
    const size = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
    if (size < 9.5) found.push(`tiny: ${node.data}`);
    for (const { index, 0: word } of node.data.matchAll(/(?<![\w/.#:])\w{4,18}(?![\w/.])/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const pieces = [...range.getClientRects()].filter((it) => it.width > 1);
      if (pieces.some((it) => it.top > pieces[0].top + size / 2)) found.push(`split: ${word}`);
    }
  }
  const frames = [...document.querySelectorAll("[role=tree], .scroll:has(.grid), .chart")];
  const isWide = (it) => innerWidth < 500 && it.scrollWidth > it.clientWidth + 1;
  return [...found, ...frames.filter(isWide).map((it) => `scrolls sideways: ${it.className}`)];
}

export class Reader {
  // The page's errors, and its requests for anything but itself.
  #complaints = [];
  // A request can be reported after the next visit has begun.
  #visited = new Set();
  // By path: the milliseconds that the slowest opening took.
  openings = new Map();

  async start(name) {
    this.browser = await puppeteer.launch({ ...BROWSERS[name], timeout: PATIENCE });
    this.tab = await this.browser.newPage();
    this.tab.setDefaultTimeout(PATIENCE);
    this.tab.on("pageerror", (error) => this.#complaints.push(error.message));
    this.tab.on("console", (message) => this.#complaints.push(message.text()));
    // Firefox's own controls have a font in a data URL.
    this.tab.on("request", (it) => this.#visited.has(it.url()) || it.url().startsWith("data:") || this.#complaints.push(it.url()));
  }

  assertNoComplaint() {
    assert.deepEqual(this.#complaints.splice(0), []);
  }

  async visit(path) {
    const url = pathToFileURL(path).href;
    this.#visited.add(url);
    await this.tab.goto(url);
  }

  // Visits one of whycert's pages, which must be readable.
  async open(path) {
    await this.visit(path);
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
    this.openings.set(path, Math.max(this.openings.get(path) ?? 0, await this.tab.evaluate(painted)));
    await this.assertReadable();
  }

  async assertReadable() {
    assert.deepEqual(await this.tab.evaluate(flaws), []);
  }

  // Of the elements that are not hidden.
  texts(selector) {
    const read = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility()).map((it) => it.textContent);
    return this.tab.evaluate(read, selector);
  }

  async text(selector) {
    const [first] = await this.texts(selector);
    assert.ok(first !== undefined, `nothing is shown for ${selector}`);
    return first;
  }

  async count(selector) {
    return (await this.texts(selector)).length;
  }

  selected() {
    return this.text("[aria-selected=true] .label");
  }

  // With the pointer, on the first that is shown and has this text.
  async click(selector, text = "") {
    const find = (selector, text) => [...document.querySelectorAll(selector)].find((it) => it.checkVisibility() && it.textContent.includes(text));
    const element = (await this.tab.evaluateHandle(find, selector, text)).asElement();
    assert.ok(element, `nothing is shown for ${selector} with "${text}"`);
    await element.evaluate((it) => it.scrollIntoView({ block: "center" }));
    await element.click();
  }

  async press(...keys) {
    for (const key of keys) await this.tab.keyboard.press(key);
  }

  // As if the text were pasted into the field.
  search(text, selector = ".search input") {
    const paste = (selector, value) => Object.assign(document.querySelector(selector), { value }).dispatchEvent(new Event("input"));
    return this.tab.evaluate(paste, selector, text);
  }

  // The distance of an element with this text from the top of the page, and its width.
  place(selector, text = "") {
    const measure = (selector, text) => {
      const { top, width } = [...document.querySelectorAll(selector)].find((it) => it.textContent.includes(text)).getBoundingClientRect();
      return { top: top + scrollY, width };
    };
    return this.tab.evaluate(measure, selector, text);
  }
}
