import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, mapfold, ROOT } from "../helpers.ts";

const SAMPLES = join(ROOT, "docs/samples");

test("--version is the package's", () => {
  expect(mapfold(["--version"]).stdout.trim()).toBe(
    JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version,
  );
});

test("the help lists the commands, and a command's help opens with examples", () => {
  const { stdout } = mapfold(["--help"]);
  for (const command of ["group", "filter", "peek", "sort", "dedupe", "wordcount", "run"])
    expect(stdout).toContain(`mapfold ${command}`);
  expect(mapfold(["group", "--help"]).stdout).toMatch(/^Examples:\n *mapfold group /);
});

test("completion offers commands and options", () => {
  expect(mapfold(["completion"]).stdout).toContain("--get-yargs-completions");
  expect(mapfold(["completion", "--help"]).stdout).toContain("Print a script");
  expect(mapfold(["--get-yargs-completions", "mapfold", ""]).stdout).toMatch(/^dedupe/m);
  expect(mapfold(["--get-yargs-completions", "mapfold", "group", "--wh"]).stdout).toMatch(/^--where/m);
});

test.each([
  ["gruop", "Did you mean group?"],
  ["group --bye x", "Did you mean --by?"],
  ["group --by", "--by needs a value"],
  ["group --top 1 --top 2", "only once"],
  ["group --agg avg:ms", "Did you mean mean?"],
  ["group --agg sum", "needs a field"],
  ["group --agg p101:ms", "p0 to p100"],
  ["group --agg first:ms --top 1 events.jsonl", "first:ms is no number"],
  ["group --where status access.log", "needs a condition"],
  ["group --where status>high access.log", "compares with a number or a date"],
  ["group --where path~( access.log", "Unterminated group"],
  ["group --where path~[[:digit:]] access.log", "have no [:digit:]"],
  ["group --by req.rout events.jsonl", "Did you mean req.route?\nIts fields: time, level"],
  ["group --by referrer access.log", "Did you mean referer?"],
  ["group --format jsonll", "Did you mean jsonl?"],
  ["group --by time:1d --tz Berlin access.log", "--tz needs a zone"],
  ["group --lookup teams.csv events.jsonl", "go together"],
  ["sort --route user=a -R 5 sales.csv", "makes 2 parts"],
  ["sort --output-format csv sales.csv", "leave out --output-format"],
  ["sort --memory 100M", "256M or more"],
  ["sort -j 0", "--workers needs a whole number"],
  ["sort --encoding klingon", "--encoding needs a name"],
  ["sort --stats -", "needs the name of a file"],
])("%s is wrong usage", (args, message) => {
  const { stdout, stderr } = mapfold(args.split(" "), { cwd: SAMPLES, status: 2 });
  expect([stdout, stderr]).toEqual(["", expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("inputs come as named, folders and globs in byte order, and each once", () => {
  const names = [
    "z (1).txt",
    "in/B",
    "in/a",
    "in/sub/c",
    "in/_SUCCESS",
    "in/.hidden",
    "log.10",
    "log.2",
    "2024.10",
    "-n",
    "销售[1]",
  ];
  const cwd = folderWith(Object.fromEntries(names.map((name) => [name, `${name}\n`])));
  const { stdout } = mapfold(
    ["dedupe", "--keep-order", "-c", "z (1).txt", "log.*", "in", "in/a", "2024.10", "销售[1]", "--", "-n"],
    { cwd },
  );
  const read = ["z (1).txt", "log.10", "log.2", "in/B", "in/a", "in/sub/c", "2024.10", "销售[1]", "-n"];
  expect(stdout).toBe(read.map((name) => `${name}\t1\n`).join(""));
  expect(mapfold(["sort", "*.gz"], { cwd, status: 1 }).stderr).toBe("mapfold: no file matches *.gz\n");
});
