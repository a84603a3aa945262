import { join } from "node:path";
import { Writable } from "node:stream";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { filter, type FilterOptions, type RunOptions } from "../../dist/index.js";
import { cli, folderWith } from "../helpers.ts";
import { property } from "../property.ts";
import { started, until } from "../running.ts";
import { CONDITIONS, CSV_HEADER, format, sales, written } from "./records.ts";
import { engine, partsOf, textOfLines } from "./sweep.ts";

const ESCAPES: Record<string, string> = { "\t": "\\t", "\n": "\\n", "\\": "\\\\" };
const tsvCell = (cell: string) => cell.replace(/[\t\n\\]/g, (special) => ESCAPES[special]);

const question = fc.record({
  where: fc.subarray(Object.keys(CONDITIONS), { maxLength: 1 }),
  grep: fc.subarray(["男|女", "T2[23]:\\d", "(?i)A"], { maxLength: 1 }),
  fields: fc.shuffledSubarray(["user", "kind", "time"] as const),
  limit: fc.constantFrom(undefined, 1, 4, 11),
});

property(
  "filter gives the model's rows and counts, whatever the splits, workers and memory",
  30,
  fc.tuple(sales, format, question, engine),
  async ([all, as, { where, grep, fields, limit }, settings]) => {
    const regexes = grep.map((pattern) => (pattern.startsWith("(?i)") ? /A/i : new RegExp(pattern)));
    const read = all.filter((sale) => regexes.every((regex) => regex.test(written(sale, as))));
    const chosen = [...read.entries()]
      .filter(([, sale]) => where.every((condition) => CONDITIONS[condition](sale)))
      .slice(0, limit);
    const header = as === "csv" ? CSV_HEADER : undefined;
    const rows = chosen.map(([, sale]) =>
      fields.length > 0 ? fields.map((field) => tsvCell(sale[field])).join("\t") : written(sale, as),
    );
    const lines = all.map((sale) => written(sale, as));
    const { parts, stats } = await partsOf(filter, { format: as, where, grep, fields, limit }, settings, lines, header);
    expect(parts).toEqual([textOfLines(header && fields.length === 0 ? [header, ...rows] : rows)]);
    expect(stats.counters).toMatchObject({
      mapInputRecords: chosen.length === limit ? chosen.at(-1)![0] + 1 : read.length,
      outputRecords: rows.length,
    });
  },
);

async function printed(content: string | Buffer, options: FilterOptions & Partial<RunOptions>) {
  const input = join(folderWith({ input: content }), "input");
  const chunks: Buffer[] = [];
  const stdout = new Writable({ write: (chunk, _encoding, done) => done(void chunks.push(chunk)) });
  const stats = await filter({ input, stdout, ...options });
  return { text: String(Buffer.concat(chunks)), stats };
}

const NUMBERED = Array.from({ length: 200 }, (_, index) => (index === 100 ? "broken\n" : `{"n":${index}}\n`)).join("");

test.each([undefined, 50, 700])("a bad record counts only before the limit, with splits of %s", async (splitSize) => {
  const options = { format: "jsonl", fields: "n", splitSize, workers: 2 } as const;
  const { text, stats } = await printed(NUMBERED, { ...options, limit: 100 });
  expect([text.split("\n").at(-2), stats.counters.inputBytes]).toEqual(["99", NUMBERED.indexOf("broken")]);
  await expect(printed(NUMBERED, { ...options, limit: 101 })).rejects.toThrow("input:101:");
});

test("a number that would stop the job does not, if it lies past the limit", async () => {
  const table = 'k,n\na,0\nb,1\nc,"1,234"\n';
  const options = { format: "csv", where: "n>0" } as const;
  expect((await printed(table, { ...options, limit: 1 })).text).toBe("k,n\nb,1\n");
  await expect(printed(table, { ...options, limit: 2 })).rejects.toThrow("--decimal");
});

test("the limit may lie before the place where an archive is cut off", async () => {
  const packed = gzipSync(Array.from({ length: 1_500_000 }, (_, number) => `${number}\n`).join(""), { level: 1 });
  const cut = packed.subarray(0, -100);
  expect((await printed(cut, { limit: 2 })).text).toBe("0\n1\n");
  await expect(printed(cut, { grep: "none" })).rejects.toThrow("cut off");
});

test("output that is larger than all buffers comes whole and in order, also with long cells", async () => {
  const cells = Array.from({ length: 60_000 }, (_, number) => `${number}`.padEnd(number % 9000 ? 200 : 300_000, "x"));
  const { text } = await printed(textOfLines(cells), { fields: "1,1,1", memory: "256M", workers: 2 });
  expect(text === textOfLines(cells.map((cell) => [cell, cell, cell].join("\t")))).toBe(true);
});

test("a field that only later records have is no error under --limit", () => {
  const files = { "a.jsonl": '{"a":1}\n{"a":2,"later":3}\n' };
  expect(cli("filter --fields a,later --limit 1 a.jsonl", files).stdout).toBe("1\t\n");
});

test.each([undefined, 9])("--grep finds lines after holes, with splits of %s", async (splitSize) => {
  const hole = "\0".repeat(100);
  const { text, stats } = await printed(`a1\n${hole}b\nb\n${hole}a2\na3`, { grep: "^a", splitSize });
  expect([text, stats.notices]).toEqual(["a1\na2\na3\n", []]);
});

test("--grep chooses the records of a job too", () => {
  expect(cli("run --map 'emit(line, 1)' --grep b --reducers 0", {}, { input: "a\nb\n" }).stdout).toBe("b\t1\n");
});

test.each([
  ["--reducers 2", "--reducers"],
  ["--route a=b", "--route"],
  ["--grep (", "--grep"],
])("filter refuses %s", (options, named) => {
  expect(cli(`filter ${options} a.txt`, { "a.txt": "a\n" }, { status: 2 }).stderr).toContain(named);
});

// Each piece is written only once the output of the one before has come, and stdin stays open till then.
test.each([
  ["filter", ["a\n", "a\n"], ["b\nc", "b\n"], ["d\n", "cd\n"]],
  ["filter --fields n --grep n", ['{"n":1}\n', "1\n"], ['{"m":2}\n{"n":3}\n', "3\n"]],
  ["filter --fields n --output-format table", ["n=1\n", "n\n1\n"], ["n=2\n", "2\n"]],
  ["filter --where n>1", ["k,n\na,1\nb,2\n", "k,n\nb,2\n"], ['c,3\n"d\n', "c,3\n"], ['",4\n', '"d\n",4\n']],
  ["filter --record-start ^a", ["a1\n x\na2\n", "a1\n x\n"], [" y\na3\n", "a2\n y\n"]],
  ["run --reducers 0 --map emit(line.length)", ["abc\n", "3\n"], ["a\n", "1\n"]],
])("%s follows a slow pipe", async (command, ...exchanges) => {
  const job = started(command.split(" "), folderWith());
  let [shown, expected] = ["", ""];
  job.child.stdout.on("data", (text) => (shown += text));
  for (const [piece, answer] of exchanges) {
    job.child.stdin.write(piece);
    expected += answer;
    await until(() => shown.length >= expected.length);
    expect(shown).toBe(expected);
  }
  expect((await job.ended("")).status).toBe(0);
  expect(shown).toBe(command.includes("--record-start") ? `${expected}a3\n` : expected);
});
