import { expect, test } from "vitest";
import { folderWith, mapfold } from "../helpers.ts";

test("keeping more of a key's values than an array holds is refused before V8 ends the process", () => {
  const map = "for (let index = 0; index < 1e6; index++) emit('', 1)";
  const args = ["run", "--map", map, "--reduce", "emit([...values].length)", "--memory", "2G", "a"];
  const { stderr } = mapfold(args, { cwd: folderWith({ a: "line\n".repeat(105) }), status: 1 });
  expect(stderr).toMatch(/^mapfold: the job keeps over 104600000 values of one key.*\nRead the values one at a time/);
});
