import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import js from "@eslint/js";
import globals from "globals";

// The scripts of the HTML page are joined into one, so each sees what the others declare.
const page = execSync("git ls-files '*/src/*.js'", { encoding: "utf8" }).trim().split("\n");
const declared = page.flatMap((file) => [...readFileSync(file, "utf8").matchAll(/^(const|let|function) (\w+)/gm)]);
const shared = Object.fromEntries(declared.map(([, keyword, name]) => [name, keyword === "let"]));

export default [
  js.configs.recommended,
  { ignores: page, languageOptions: { globals: { ...globals.node, ...globals.browser, mermaid: false } } },
  {
    files: page,
    languageOptions: { sourceType: "script", globals: { ...globals.browser, ...shared } },
    rules: { "no-redeclare": ["error", { builtinGlobals: false }], "no-unused-vars": ["error", { vars: "local" }] },
  },
];
