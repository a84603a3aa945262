import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, mapfold } from "../helpers.ts";
import { shell, works } from "../shell.ts";

const NUMBERS = Array.from({ length: 100_000 }, (_, number) => `${number}\n`).join("");

test("a reader that closes early ends the job quietly", () => {
  const cwd = folderWith({ "a.txt": NUMBERS });
  expect(shell("mapfold sort --tmp-dir tmp a.txt | head -2", cwd)).toEqual({ stdout: "0\n1\n", stderr: "" });
  expect(readdirSync(join(cwd, "tmp"))).toEqual([]);
});

test("peek needs no end to its input", () => {
  expect(shell(`(yes '{"a":1}' || true) | mapfold peek`, folderWith()).stdout).toContain("fields: a\n");
});

test("a slow reader gets everything, is no lack of progress, and fills no memory", () => {
  const cwd = folderWith();
  const script =
    "mapfold sort -j 2 --memory 256M --task-timeout 3s --attempts 1 --stats stats.json | (read; sleep 4; wc -l)";
  expect(Number(shell(`(yes $(printf %0999d 0) || true) | head -250000 | ${script}`, cwd).stdout)).toBe(249_999);
  expect(JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8")).peakRssBytes).toBeLessThan(256 * 2 ** 20);
});

test("named pipes are read in order, also when their writers come late", () => {
  const writers = "(sleep 1; echo b > first; echo a | gzip > second) &";
  const script = `mkfifo first second; ${writers} mapfold dedupe --keep-order first second <(echo c) - <<< d`;
  expect(shell(script, folderWith()).stdout).toBe("b\na\nc\nd\n");
});

describe.each(["gzip", "zstd", "bzip2", "xz"])("%s", (tool) => {
  const packed = () => {
    const cwd = folderWith({ "a.txt": NUMBERS });
    shell(`${tool} -1 < a.txt > whole`, cwd);
    return readFileSync(join(cwd, "whole"));
  };
  const run = test.skipIf(!works(`command -v ${tool}`));

  run("is known by its content, and read through all its members", () => {
    const twice = Buffer.concat([packed(), packed()]);
    const cwd = folderWith({ twice });
    expect(mapfold(["group", "--agg", "count,sum:1", "twice", "-"], { cwd, input: twice }).stdout).toBe(
      "400000\t19999800000\n",
    );
  });

  run.each([
    ["cut in the middle", (whole: Buffer) => whole.subarray(0, whole.length >> 1)],
    ["cut by a byte", (whole: Buffer) => whole.subarray(0, -1)],
    ["corrupt", (whole: Buffer) => Buffer.from(whole).fill(0x55, 5000, 5004)],
    ["followed by text", (whole: Buffer) => Buffer.concat([whole, Buffer.from("a line that was appended\n")])],
  ])("%s, it fails the job even with --skip-bad", (_, damage) => {
    const cwd = folderWith({ broken: damage(packed()) });
    const { stderr } = mapfold(["dedupe", "--skip-bad", "-o", "out", "broken"], { cwd, status: 1 });
    expect(stderr).toContain(`broken is cut off or corrupt (${tool}: `);
    expect(readdirSync(cwd)).toEqual(["broken"]);
  });
});

test("a missing tool is named", () => {
  const cwd = folderWith({ "a.zst": Buffer.from("28b52ffd0458", "hex") });
  expect(mapfold(["sort", "a.zst"], { cwd, env: { PATH: cwd }, status: 1 }).stderr).toMatch(
    /a\.zst .* not installed\nInstall zstd/,
  );
});

test.each([
  ["tar -cf packed a.txt", "is a tar archive"],
  ["tar -czf packed a.txt", "is a tar archive"],
  [String.raw`printf 'PK\3\4rest' > packed`, "is a zip archive or a spreadsheet"],
])("%s is refused in a pipe, not read as text", (script, message) => {
  expect(shell(`${script}; cat packed | mapfold wordcount`, folderWith({ "a.txt": "a\n" }), 1).stderr).toContain(
    `- ${message}`,
  );
});
