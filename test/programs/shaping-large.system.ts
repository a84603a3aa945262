// Shaping keeps the memory cap at any number of groups.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { mapfold, wordsOf } from "../helpers.ts";
import { sharedFolder } from "../temporary.ts";

const GROUPS = 1_500_000;
const cwd = sharedFolder();

beforeAll(() => {
  const rows = Array.from({ length: GROUPS }, (_, row) => `user${(row * 7919) % GROUPS},${row % 3},${2 * row}\n`);
  writeFileSync(join(cwd, "a.csv"), `user,kind,n\n${rows.join("")}`);
});

test.each([
  [
    "--by user --agg v=sum:n --calc 'half=v / 2' --having 'half>0' --order half:desc",
    GROUPS - 1,
    /^\w+\t2999998\t1499999$/,
  ],
  ["--by user,kind --agg max:n --top 1 --per user", GROUPS, /^user0\t0\t0$/],
  ["--by user,kind --pivot kind", GROUPS + 1, /^user\t0\t1\t2$/],
  ["--by n:1 --fill --agg count,stddev:n", 2 * GROUPS - 1, /^0\t1\t$/],
])("group %s", (options, rowCount, firstRow) => {
  const { stdout, stderr } = mapfold(wordsOf(`group ${options} --memory 256M --stats /dev/stderr a.csv`), { cwd });
  const rows = stdout.slice(0, -1).split("\n");
  expect([rows.length, rows[0]]).toEqual([rowCount, expect.stringMatching(firstRow)]);
  expect(JSON.parse(stderr).peakRssBytes).toBeLessThan(256 * 2 ** 20);
});
