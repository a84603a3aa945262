import { expect, test } from "vitest";
import { mapfold, wordsOf } from "../helpers.ts";
import { EXAMPLES, needsShell, page, PAGES, SAMPLES } from "./manual.ts";

test("every console block of the manual is taken as an example", () => {
  expect(EXAMPLES).toHaveLength(
    PAGES.map(page)
      .join("")
      .match(/```console/g)!.length,
  );
});

test.each(EXAMPLES.filter(([command]) => !needsShell(command)))("%s", (command, shown) => {
  const { stdout, stderr } = mapfold(wordsOf(command).slice(1), { cwd: SAMPLES });
  expect(stdout + stderr).toBe(shown);
});

test.each(["group", "patterns", "filter", "sort", "dedupe", "wordcount", "peek", "run"])(
  "every option of %s is in the manual",
  (command) => {
    const manual = PAGES.map(page)
      .join("")
      .match(/--[\w-]+/g)!;
    const options = mapfold([command, "--help"]).stdout.match(/(?<=^ +(?:-\w, )?)--[\w-]+/gm)!;
    expect(options.filter((option) => !manual.includes(option) && !/^--(version|spark)/.test(option))).toEqual([]);
  },
);
