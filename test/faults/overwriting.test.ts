import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { linkOrCopy } from "../../src/core/platform/file-system.ts";
import { filesIn, folderWith, mapfold } from "../helpers.ts";

const FILES = {
  "a.csv": "k\nb\na\n",
  "table.csv": "k,v\na,1\n",
  "notes.txt": "mine\n",
  "result/_SUCCESS": "",
  "result/part-r-00000": "old\n",
  "mixed/part-r-00000": "old\n",
  "mixed/notes.txt": "mine\n",
  "nested/part-r-00000/notes.txt": "mine\n",
};

test.each([
  ["-o result a.csv", "exists already"],
  ["-o mixed --overwrite a.csv", "holds notes.txt, which mapfold did not write"],
  ["-o nested --overwrite a.csv", "which mapfold did not write"],
  ["-o . --overwrite a.csv", "which mapfold did not write"],
  ["-o a.csv --overwrite a.csv", "is no folder"],
  ["-o notes.txt/out a.csv", "notes.txt is a file"],
  ["-o result --overwrite result", "holds the input"],
  ["-o result --overwrite < result/part-r-00000", "holds the input"],
  ["--stats a.csv a.csv", "would write over the input"],
  ["--rejects a.csv < a.csv", "would write over the input"],
  ["--report link a.csv", "would write over the input"],
  ["--stats table.csv --lookup table.csv --on k a.csv", "would write over the input"],
  ["--stats notes.txt a.csv", "which it did not write"],
  ["--rejects notes.txt a.csv", "which it did not write"],
  ["--report notes.txt a.csv", "which it did not write"],
  ["--stats same --rejects same a.csv", "names the same file"],
  ["--stats out/stats.json -o out a.csv", "can't be in the output folder"],
])("sort %s is refused", (args, message) => {
  const cwd = folderWith(FILES);
  linkOrCopy(join(cwd, "a.csv"), join(cwd, "link"));
  const [options, stdinFile] = args.split(" < ");
  expect(mapfold(["sort", ...options.split(" ")], { cwd, stdinFile, status: 2 }).stderr).toContain(message);
  for (const [name, content] of Object.entries(FILES)) expect(readFileSync(join(cwd, name), "utf8")).toBe(content);
  expect(readdirSync(cwd)).toHaveLength(7);
});

test("a second run replaces all that the first wrote", () => {
  const cwd = folderWith({ "a.jsonl": '{"k":1}\nbad\n' });
  const args = "group --by k a.jsonl -o out --overwrite --stats s --report r --rejects x".split(" ");
  mapfold([...args, "--reducers", "3", "--compress", "gzip"], { cwd });
  mapfold(args, { cwd });
  expect(filesIn(join(cwd, "out"))).toEqual({ _SUCCESS: "", "part-r-00000": "1\t1\n" });
  expect(readFileSync(join(cwd, "x"), "utf8")).toBe(
    '{"file":"a.jsonl","line":2,"reason":"not valid JSON","text":"bad"}\n',
  );
});

test("a failed job keeps the earlier result", () => {
  const cwd = folderWith(FILES);
  mapfold(["group", "--agg", "sum:k", "-o", "result", "--overwrite", "a.csv"], { cwd, status: 1 });
  expect(filesIn(join(cwd, "result"))).toEqual({ _SUCCESS: "", "part-r-00000": "old\n" });
});
