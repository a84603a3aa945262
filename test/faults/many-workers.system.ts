// The limits are those of one worker, however many the job begins with.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { MIB } from "../../src/core/units.ts";
import type { Stats } from "../../src/core/stats.ts";
import { cli, folderWith, mapfold, wordsOf } from "../helpers.ts";

/** A record of exactly so many bytes. Its strings take two bytes for each character. */
function record(key: string, bytes: number): string {
  return `{"k":"${key}","x":"€${"abc ".repeat(bytes / 4).slice(0, bytes - 18 - key.length)}"}\n`;
}

function run(commandLine: string, cwd: string, input?: string) {
  const { stdout, stderr } = mapfold([...wordsOf(commandLine), "--stats", "stats"], { cwd, input });
  return { stdout, stderr, stats: JSON.parse(readFileSync(join(cwd, "stats"), "utf8")) as Stats };
}

const SHORT = '{"k":"a","x":"y"}\n'.repeat(100_000);
const MIXED = `${SHORT}not json\n${record("b", 9 * MIB)}${SHORT}${record("c", 20 * MIB)}[\n${SHORT}`;

test.each([
  "group --by k --agg count,last:x in.jsonl",
  "group --by x --top 2 --format jsonl in.gz",
  "sort --by k --format jsonl -",
  "filter --where 'k != a' in.jsonl",
  "filter --where 'k != a' --split-size 1M --format jsonl -",
  "run --map 'emit(line.length, line)' --reduce first in.jsonl",
])("%s gives the same with 64 workers as with one", (command) => {
  const cwd = folderWith({ "in.jsonl": MIXED, "in.gz": gzipSync(MIXED, { level: 1 }) });
  const [one, many] = [1, 64].map((workers) => {
    const input = command.endsWith("-") ? MIXED : "";
    const { stdout, stderr, stats } = run(`${command} --memory 2G -j ${workers} --rejects bad`, cwd, input);
    const counters = { ...stats.counters, spills: 0, spilledBytes: 0 };
    const discarded = stats.tasks.filter(({ outcome }) => outcome === "discarded").length;
    expect(discarded > 0).toBe(workers > 1);
    return { stdout, rest: { stderr, counters, rejects: readFileSync(join(cwd, "bad"), "utf8") } };
  });
  expect(many.rest).toEqual(one.rest);
  expect(many.stdout === one.stdout).toBe(true);
});

test.each([
  ["a JSON document", "group --by k --format json in", `[${record("a", 9 * MIB)}]`, "a\t1\n"],
  ["a header", "group --by k --format csv --has-header in", `k,${"x".repeat(9 * MIB)}\na,1\n`, "a\t1\n"],
  ["a made field", "group --let 'y=k.repeat(3e7)' --let n=y.length --by n in", '{"k":"a"}\n', "30000000\t1\n"],
  [
    "an emitted pair",
    "run --map 'emit(1, line.repeat(3e7))' --reduce 'emit([...values][0].length)' in",
    "a\n",
    "30000000\n",
  ],
])("%s may need more than a worker's share", (_, command, content, expected) => {
  expect(cli(`${command} --memory 2G -j 16`, { in: content }).stdout).toBe(expected);
});

test("so may a line that a streaming mapper writes", () => {
  const mapper = "-mapper 'head -c 9000000 /dev/zero' -reducer 'wc -c'";
  const { read } = cli(`streaming -input in -output out ${mapper} --memory 2G --workers 16`, { in: "a\n" });
  expect(read("out/part-00000").trim()).toBe("9000002");
});

test("fewer workers run a job whose code holds too much for all of them", () => {
  const hold = "globalThis.held ??= Buffer.alloc(260e6, 1); for (const end = Date.now() + 200; Date.now() < end; );";
  const options = "--reduce sum --split-size 2 --memory 512M -j 16";
  expect(cli(`run --map '${hold} emit(line, 1)' ${options} in`, { in: "a\n".repeat(12) }).stdout).toBe("a\t12\n");
});

test("a record of --max-record bytes keeps --memory 1G, as a key and as a value", () => {
  const cwd = folderWith({ in: record("a", 64 * MIB) + record("b", 64 * MIB) });
  const job = "--map 'emit(line, JSON.parse(line))' --reduce 'for (const { k, x } of values) emit(k, x.length)'";
  const { stdout, stats } = run(`run ${job} --memory 1G -j 16 in`, cwd);
  expect(stdout).toBe(`a\t${64 * MIB - 18}\nb\t${64 * MIB - 18}\n`);
  expect(stats.peakRssBytes).toBeLessThan(1024 * MIB);
});

test.each([
  ["run --map 'emit(line.toUpperCase().length, 1)' --reduce sum", 7],
  ["group --let 'n=x.toUpperCase().length' --by n", 11],
  ["group --regex '(?<=€)(?<w>\\w).*' --by w", 2.9],
])("the strings of long records keep the smallest cap: %s", (command, mebibytes) => {
  const cwd = folderWith({ in: record("a", Math.floor(mebibytes * 256) * 4096).repeat(20) });
  const { stdout, stats } = run(`${command} --memory 256M -j 16 in`, cwd);
  expect(stdout).toMatch(/^\w+\t20\n$/);
  expect(stats.peakRssBytes).toBeLessThan(256 * MIB);
});

test("a record that is too long for the cap gets the same message from any number of workers", () => {
  const files = { "in.jsonl": record("a", 40 * MIB) };
  const [one, many] = [1, 64].map(
    (j) => cli(`group --by k --memory 512M -j ${j} in.jsonl`, files, { status: 1 }).stderr,
  );
  expect(many).toBe(one);
  expect(one).toMatch(/a record in in.jsonl, which is over 3\d.* MiB long, needs more.*\nRaise --memory/);
});

test("a regular expression that overflows V8's stack is named", () => {
  const { stderr } = cli("group --regex '(?<=€)(?<w>\\w).*' --by w in", { in: record("a", 12 * MIB) }, { status: 1 });
  expect(stderr).toMatch(/^mapfold: the regular expression .* repeats too often/);
});

test("the splits within a long record do not each search for its end", () => {
  const cwd = folderWith({ in: `k,x\na,"${"b,1\n".repeat(MIB)}"\nc,1\n` });
  const { stdout, stats } = run("group --format csv --by k --split-size 4K -j 1 in", cwd);
  expect(stdout).toBe("a\t1\nc\t1\n");
  // Each that guessed would begin at a line of the quoted cell, and be done again.
  expect(stats.tasks.filter(({ outcome }) => outcome === "discarded").length).toBeLessThan(10);
});
