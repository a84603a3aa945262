import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../helpers.ts";
import { shell } from "../shell.ts";

const ENDLESS = "(yes 'a b' || true)";

test.each([
  [`${ENDLESS} | mapfold filter --tmp-dir tmp --grep b --limit 2`, "a b\na b\n"],
  [`${ENDLESS} | mapfold filter --tmp-dir tmp --fields 2 | head -1`, "b\n"],
  [`${ENDLESS} | (gzip -1 || true) | mapfold filter --tmp-dir tmp --limit 1`, "a b\n"],
  [`${ENDLESS} | mapfold run --tmp-dir tmp --reducers 0 --map 'emit(line)' | head -1`, "a b\n"],
])("%s needs no end to its input", (script, stdout) => {
  const cwd = folderWith();
  expect(shell(script, cwd)).toEqual({ stdout, stderr: "" });
  expect(readdirSync(join(cwd, "tmp"))).toEqual([]);
});

test.each(["big", "big.gz"])("a closed pipe stops the reading of %s", (name) => {
  const cwd = folderWith();
  shell(
    `${ENDLESS} | head -c 400000000 > big; gzip -1k big; mapfold filter -j 2 --stats stats.json ${name} | head -1`,
    cwd,
  );
  const { tasks } = JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8")) as { tasks: { bytes: number }[] };
  expect(tasks.reduce((total, { bytes }) => total + bytes, 0)).toBeLessThan(100_000_000);
});

test("a slow reader gets everything, and fills neither memory nor scratch files", () => {
  const cwd = folderWith();
  shell("(yes $(printf %0999d 0) || true) | head -300000 > big", cwd);
  const job = "mapfold filter -j 2 --memory 256M --task-timeout 1s --attempts 1 --tmp-dir tmp --stats stats.json big";
  const { stdout } = shell(`${job} | (read; sleep 3; find tmp -type f -size +0 | wc -l; wc -l)`, cwd);
  expect(stdout.trim().split(/\s+/)).toEqual(["0", "299999"]);
  expect(JSON.parse(readFileSync(join(cwd, "stats.json"), "utf8")).peakRssBytes).toBeLessThan(256 * 2 ** 20);
});
