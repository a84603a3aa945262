import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn, folderWith, mapfold, ROOT } from "../helpers.ts";

const lines = (...rows: string[]) => rows.map((row) => `${row.replaceAll(" | ", "\t")}\n`).join("");

/** Runs the command that the example's heading suggests. */
function tryExample(name: string) {
  const [, command] = /Try: mapfold (.*)/.exec(readFileSync(join(ROOT, "examples", name), "utf8"))!;
  const folder = folderWith();
  const [output, stats] = [join(folder, "out"), join(folder, "stats.json")];
  mapfold([...command.replace(" -o out", "").split(" "), "-o", output, "--stats", stats]);
  const { _SUCCESS, ...parts } = filesIn(output);
  return { parts: Object.values(parts), counters: JSON.parse(readFileSync(stats, "utf8")).userCounters };
}

test("word-count gives the parts of the built-in command", () => {
  const output = join(folderWith(), "out");
  mapfold(["wordcount", "--words", "ascii", "--reducers", "4", "-o", output, "examples/word-count.txt"]);
  const { parts } = tryExample("word-count.ts");
  expect(["", ...parts]).toEqual(Object.values(filesIn(output)));
  expect(parts.join("")).toContain("\nmap\t3\n");
});

test("word-count deletes what is no ASCII letter or digit, and cuts at any ASCII white space", () => {
  const input = "Don't  DONT\tcafé\v4-2\f\u212aa a\u00a0b --\n\n";
  const { stdout } = mapfold(["run", "examples/word-count.ts", "-R", "1"], { input });
  expect(stdout).toBe(lines("42 | 1", "a | 1", "ab | 1", "caf | 1", "dont | 2"));
});

test.for<[string, string[], object?]>([
  [
    "clean-people.ts",
    [lines("Ann | 30 | f", "Bob | 19 | male", "Ed | 7 | male")],
    { "age not positive": 1, "no age": 1, "no name": 1, "short row": 1 },
  ],
  [
    "by-country.ts",
    [lines("中国 | 北京", "中国 | 上海"), lines("美国 | 纽约", "美国 | 波士顿"), lines("日本 | 东京", "法国 | 巴黎")],
  ],
  ["sales-by-sex.ts", [lines("u1 | 男 | 49.40"), lines("u2 | 女 | 72.10"), lines("u3 | 未知 | 1.75")]],
  ["dedupe.ts", [lines("2012-3-1 a", "2012-3-1 b", "2012-3-2 b", "2012-3-3 c")]],
  [
    "sessions.ts",
    [
      lines(
        "192.0.2.1 | 2026-03-01T10:00:00.000Z | 3000 | 4",
        "192.0.2.1 | 2026-03-01T12:00:00.000Z | 0 | 1",
        "192.0.2.2 | 2026-03-01T10:01:00.000Z | 0 | 1",
        "192.0.2.2 | 2026-03-01T10:31:01.000Z | 60 | 2",
      ),
    ],
  ],
  ["top-paths.ts", [lines("/docs | 4", "/ | 2", "/blog | 1")]],
  [
    "join.ts",
    [lines("u1 | Ann | 101 | 3.50", "u1 | Ann | 104 | 45.90", "u2 | Bob | 102 | 12.00")],
    { "orders with no user": 1 },
  ],
  [
    "inverted-index.ts",
    [
      lines(
        "disk | monday.txt:2",
        "full | monday.txt:1 tuesday.txt:1",
        "queue | tuesday.txt:1",
        "replaced | monday.txt:1",
      ),
    ],
  ],
])("%s", ([name, parts, counters = {}]) => {
  expect(tryExample(name)).toEqual({ parts, counters });
});
