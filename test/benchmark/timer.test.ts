import { readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { UsageError } from "../../src/core/errors.ts";
import { digestOutput } from "../../src/benchmark/digest.ts";
import { firstDifference } from "../../src/benchmark/first-difference.ts";
import { measure, median, sameOutput } from "../../src/benchmark/timer.ts";
import { timeCommand } from "../../src/benchmark/time-command.ts";
import { folderWith } from "../helpers.ts";

const script = (name: string, code: string, repeats = 1) => ({
  name,
  repeats,
  argv: () => [process.execPath, "-e", code],
});

const fileWith = (text: string) => join(folderWith({ file: text }), "file");

test("the median of an odd and an even number of values", () => {
  expect([median([10, 1, 2]), median([10, 1, 2, 4])]).toEqual([2, 3]);
});

test("contenders take turns, each for its own number of runs", async () => {
  const order: string[] = [];
  const contenders = [script("a", "", 2), script("slow", "setTimeout(() => {}, 300)"), script("b", "", 2)];
  const [, slow] = await measure(contenders, { onRun: ({ name }) => void order.push(name) });
  expect(order).toEqual(["a", "slow", "b", "a", "b"]);
  expect(slow.medianSeconds).toBeGreaterThan(0.3);
});

test("output that differs between programs or between runs is noticed", async () => {
  const [one, same, other, unsteady] = await measure([
    script("one", "console.log(1)"),
    script("same", "console.log(2 - 1)"),
    script("other", "console.log(2)"),
    script("unsteady", "console.log(process.hrtime.bigint())", 2),
  ]);
  expect([sameOutput([one, same]), sameOutput([one, other]), sameOutput([unsteady])]).toEqual([true, false, false]);
});

test("a failure shows the command's stderr and leaves no files", async () => {
  const tmpDir = folderWith();
  const failing = timeCommand(script("it", "console.error('no such flag'); process.exit(2)"), { tmpDir });
  await expect(failing).rejects.toEqual(new UsageError("it failed (exit status 2):\nno such flag"));
  expect(readdirSync(tmpDir)).toEqual([]);
});

test("a missing program is named", async () => {
  const path = join(folderWith(), "absent");
  await expect(timeCommand({ name: "it", argv: () => [path] })).rejects.toThrow(path);
});

test("an abort ends the command and leaves no files", async () => {
  const tmpDir = folderWith();
  const endless = timeCommand(script("it", "setInterval(() => {}, 1000)"), {
    tmpDir,
    signal: AbortSignal.timeout(100),
  });
  await expect(endless).rejects.toMatchObject({ name: "TimeoutError" });
  expect(readdirSync(tmpDir)).toEqual([]);
});

test("a folder's digest is that of its parts end to end", async () => {
  const folder = folderWith({ "part-r-00001": "b\n", "part-r-00000": "a\n", _SUCCESS: "x", ".crc": "y" });
  expect(await digestOutput(folder)).toBe(await digestOutput(fileWith("a\nb\n")));
});

test("respelling sees whole lines across blocks, and keeps other bytes", async () => {
  const respell = (lines: string) => lines.replace(/\.0$/gm, "");
  const respelled = await digestOutput(fileWith("男\t10.0\n".repeat(300_000)), { respell });
  expect(respelled).toBe(await digestOutput(fileWith("男\t10\n".repeat(300_000))));
});

test("any order lets a change of order pass, but not a repeated line", async () => {
  const [sorted, turned, repeated] = await Promise.all(
    ["a\nb\n", "b\na\n", "a\nb\nb\n"].map((text) => digestOutput(fileWith(text), { anyOrder: true })),
  );
  expect(turned).toBe(sorted);
  expect(repeated).not.toBe(sorted);
});

test("any order tells lines from the same bytes dealt out otherwise", async () => {
  const texts = ["a\t1\nb\t2\n", "a\t2\nb\t1\n", "a\t1b\n\t2\n", "a\t1\nb\t2", "a\t1\nb\t2\n\n", "a\t1\nb\t2\n\0"];
  const digests = await Promise.all(texts.map((text) => digestOutput(fileWith(text), { anyOrder: true })));
  expect(new Set(digests).size).toBe(texts.length);
});

test.each([
  ["a\nb\n", "a\nc\n", 2, ["b\n", "c\n"]],
  ["a\nb\n", "a\n", 2, ["b\n", ""]],
  ["a\nb\n", "a\nb", 2, ["b\n", "b"]],
  ["", "é\r\n", 1, ["", "é\r\n"]],
])("the first difference of %j and %j", async (a, b, line, texts) => {
  expect(await firstDifference([fileWith(a), fileWith(b)])).toEqual({ line, texts });
});

test("a difference is found past blocks and parts, and a long line is shown around it", async () => {
  const [top, start, end] = ["line\n".repeat(300_000), "s".repeat(100), "e".repeat(99)];
  const parts = folderWith({ "part-0": top, "part-1": `s${start}`, "part-2": `A${end}e\n` });
  expect(await firstDifference([parts, fileWith(`${top}s${start}B${end}e\n`)])).toEqual({
    line: 300_001,
    texts: [`…${start}A${end}…`, `…${start}B${end}…`],
  });
});

test("compressed parts are compared by their text, wherever they were cut", async () => {
  const parts = (first: string, second: string) =>
    digestOutput(folderWith({ "part-r-00000.gz": gzipSync(first), "part-r-00001.gz": gzipSync(second) }));
  const plain = await digestOutput(fileWith("a\nb\nc\n"));
  expect([await parts("a\n", "b\nc\n"), await parts("a\nb\nc\n", "")]).toEqual([plain, plain]);
  expect(await parts("a\n", "b\nd\n")).not.toBe(plain);
  await expect(digestOutput(folderWith({ "part-r-00000.gz": "no gzip" }))).rejects.toThrow();
});
