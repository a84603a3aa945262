// Folders with very many files, and with files that are out of the ordinary.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Stats } from "../../src/core/stats.ts";
import { MIB } from "../../src/core/units.ts";
import { cli, folderWith, mapfold, wordsOf } from "../helpers.ts";
import { shell, works } from "../shell.ts";

describe("30,000 files with long names, in two formats by turns", () => {
  const COUNT = 30_000;
  const numbers = Array.from({ length: COUNT }, (_, index) => String(index).padStart(5, "0"));
  const cwd = mkdtempSync(join(tmpdir(), "mapfold-test-"));
  // The long names fill several batches of the sort, and would take 30 MB in each list of them.
  const folder = join("in", "d".repeat(200), "e".repeat(200));
  beforeAll(() => {
    mkdirSync(join(cwd, folder), { recursive: true });
    for (const [index, number] of numbers.entries()) {
      const [ending, text] =
        index % 2 ? ["csv", `Title\nk,n\na,${number}\n`] : ["jsonl", `{"k":"b","n":"${number}"}\n`];
      writeFileSync(join(cwd, folder, `${number}${"x".repeat(230)}.${ending}`), text);
    }
    writeFileSync(join(cwd, "table.csv"), "k,v\na,1\nb,2\n");
  }, 100_000);
  afterAll(() => rmSync(cwd, { recursive: true }), 100_000);

  test.each([
    ["group --by k --agg count,last:n in", "a\t15000\t29999\nb\t15000\t29998\n"],
    ["filter --fields n 'in/**/*.*' in", `${numbers.join("\n")}\n`],
    ["group --lookup table.csv --on k --by v in", "1\t15000\n2\t15000\n"],
  ])("%s keeps the smallest cap", (command, expected) => {
    const { stdout, stderr } = mapfold(wordsOf(`${command} --memory 256M -j 16 --stats stats`), { cwd });
    const stats: Stats = JSON.parse(readFileSync(join(cwd, "stats"), "utf8"));
    expect(stdout === expected).toBe(true);
    expect(stderr).toContain("and 14990 more remarks");
    expect([stats.inputCount, stats.inputs.length]).toEqual([COUNT, 10_000]);
    expect(stats.peakRssBytes).toBeLessThan(256 * MIB);
  });
});

test("tables that begin alike, or nearly so, are each read by their own header", () => {
  const files = {
    1: "k,n\na,1\n",
    2: "k,n\nb,2\n",
    3: "k,n,m\nc,3,0\n",
    4: "n;k\n4;d\n",
    5: "n;k\r\n5;e\n",
    6: "n;k",
    7: "n;k\n6,5;f\n",
  };
  const { stdout } = cli("group --format csv --by k --agg sum:n 1 2 3 4 5 6 4 7", files);
  expect(stdout).toBe("a\t1\nb\t2\nc\t3\nd\t4\ne\t5\nf\t6.5\n");
});

describe.runIf(works("command -v mkfifo"))("a named pipe in a folder", () => {
  test("is left out and reported", () => {
    const { stdout, stderr } = shell("mkfifo in/p; mapfold wordcount in", folderWith({ "in/a": "x\n" }));
    expect([stdout, stderr]).toEqual(["x\t1\n", expect.stringMatching(/left out 1 file \(in\/p\): .*named pipes/)]);
  });

  test("is read if it is named too", () => {
    const script = "mkfifo in/p; echo y > in/p & mapfold wordcount in in/p";
    expect(shell(script, folderWith({ "in/a": "x\n" }))).toEqual({ stdout: "x\t1\ny\t1\n", stderr: "" });
  });
});

describe.runIf(process.platform === "linux")("names that are not UTF-8", () => {
  const make = String.raw`mkdir $'d\xff'; cd $'d\xff'; mkdir -p $'in/\xfe'; echo k=1 > $'in/\xe9.log';
    echo k=2 | gzip > $'in/\xe8.log'; echo k=3 > $'in/\xfe/é.log';`;
  const all = String.raw`in/\xe8.log 2|in/\xe9.log 1|in/\xfe/é.log 3|`;

  test.each([
    ["in", all],
    ["'in/**/*.log'", all],
    ["in/*", all],
    [String.raw`$'in/\xe9.log'`, String.raw`in/\xe9.log 1|`],
  ])("are read as %s", (inputs, expected) => {
    const { stdout } = shell(`${make} mapfold filter --fields _file,k ${inputs}`, folderWith());
    expect(stdout.replaceAll("\t", " ").replaceAll("\n", "|").replaceAll("\\\\", "\\")).toBe(expected);
  });
});
