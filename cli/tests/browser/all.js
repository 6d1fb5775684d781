// Every test, in one browser after the other.

import { basename } from "node:path";
import { after, afterEach, before, describe } from "node:test";

import { formats } from "./formats.js";
import { grading } from "./grading.js";
import { ontologies } from "./ontologies.js";
import { programs } from "./programs.js";
import { proofs } from "./proofs.js";
import { BROWSERS, Reader } from "./reader.js";

const SCREENS = { desktop: { width: 1280, height: 800 }, phone: { width: 390, height: 844 } };

for (const name of Object.keys(BROWSERS)) {
  describe(name, () => {
    const reader = new Reader();
    before(() => reader.start(name));
    after(async () => {
      await reader.browser?.close();
      const times = [...reader.openings].map(([path, time]) => `${basename(path, ".html")} ${Math.round(time)}`);
      console.log(`Milliseconds until drawn, in ${name}: ${times.join(", ")}`);
    });
    for (const [screen, size] of Object.entries(SCREENS)) {
      describe(screen, () => {
        before(() => reader.tab.setViewport(size));
        afterEach(() => reader.assertNoComplaint());
        for (const tests of [ontologies, proofs, programs, grading]) tests(reader, size);
      });
    }
    if (name !== "Chromium") return;
    describe("formats", () => {
      afterEach(() => reader.assertNoComplaint());
      formats(reader);
    });
  });
}
