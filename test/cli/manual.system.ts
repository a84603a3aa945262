import { expect, test } from "vitest";
import { shell } from "../shell.ts";
import { EXAMPLES, SAMPLES } from "./manual.ts";

test.each(EXAMPLES)("in a shell: %s", (command, shown) => {
  const { stdout, stderr } = shell(command, SAMPLES);
  expect(stdout + stderr).toBe(shown);
});
