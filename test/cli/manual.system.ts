import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { folderWith } from "../helpers.ts";
import { shell } from "../shell.ts";
import { EXAMPLES, SAMPLES } from "./manual.ts";

test.each(EXAMPLES)("in a shell: %s", (command, shown) => {
  // Some examples write files.
  const cwd = folderWith();
  cpSync(SAMPLES, cwd, { recursive: true });
  const { stdout, stderr } = shell(command, cwd);
  expect(stdout + stderr).toBe(shown);
});
