import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, folderWith, mapfold } from "../helpers.ts";

const STAMPED = ["--regex", "^(?<time>.{15})"];

test("each file's stamps get their year from its own last change, at any split, and peek says so", () => {
  const cwd = folderWith({ old: "Dec 31 23:59:59 a\nJan  1 00:00:01 b\n".repeat(100), new: "Dec 31 10:00:00 c\n" });
  utimesSync(join(cwd, "old"), 0, new Date("2021-01-01T00:00:05Z"));
  utimesSync(join(cwd, "new"), 0, new Date("2024-03-01T00:00:00Z"));
  const days = mapfold(["group", ...STAMPED, "--by", "time:1d", "--split-size", "1K", "old", "new"], { cwd });
  expect(days.stdout).toBe("2020-12-31T00:00:00Z\t100\n2021-01-01T00:00:00Z\t100\n2023-12-31T00:00:00Z\t1\n");
  expect(mapfold(["peek", ...STAMPED, "old"], { cwd }).stdout).toMatch(/time has no year.*2021-01-01T00:00:05Z/);
});

test("sort and conditions tell nanoseconds apart", () => {
  const [first, second, third] = ["1709287200000000001", "2024-03-01T11:00:00.000000002+01:00", "1709287200.000000003"];
  const files = { "a.csv": `t\n${third}\n${first}\n${second}\n` };
  const { stdout } = cli("sort --by t:time --where 't>2024-03-01T10:00:00.000000001Z' a.csv", files);
  expect(stdout).toBe(`t\n${second}\n${third}\n`);
});

test("a job file names its layout and year", () => {
  const job = `import { defineJob } from "mapfold";
    export default defineJob({
      format: "csv", timeFormat: "%d/%m %H:%M", year: 2024, tz: "Asia/Tokyo", fields: { t: "time" },
      map: ({ t }, emit) => emit(new Date(t).toISOString(), 1),
    });`;
  const { stdout } = cli("run job.ts a.csv", { "job.ts": job, "a.csv": "t\n01/02 10:00\n" });
  expect(stdout).toBe("2024-02-01T01:00:00.000Z\t1\n");
});

test("an unknown directive is wrong usage", () => {
  expect(cli("group --by t:1d --time-format %Y-%q a.csv", { "a.csv": "t\n" }, { status: 2 }).stderr).toContain('"%q"');
});
