// The program under test, in a folder of its own.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const folder = mkdtempSync(join(tmpdir(), "whycert-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
export const example = (name) => beside(`../../../examples/${name}`);

// Standard output. The exit status must be `status`.
export function whycert(status, ...words) {
  const result = spawnSync(process.env.WHYCERT, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.equal(result.status, status, `${words.join(" ")}\n${result.error ?? result.stderr}`);
  return result.stdout;
}

export function file(name, text) {
  writeFileSync(join(folder, name), text);
  return name;
}

// The same value on every call, so that each browser and width gets the page that the first got.
export function once(make) {
  let value;
  return () => (value ??= make());
}

// A function that gives the path of the page which `write(name)` makes.
export const page = (name, write) =>
  once(() => {
    write(`${name}.html`);
    return join(folder, `${name}.html`);
  });

export const pageOf = (name, status, ...words) => page(name, (output) => whycert(status, ...words, "-o", output));
