// Runs the examples of the manual, on its samples.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../helpers.ts";
import { shell } from "../shell.ts";

const page = (name: string) => readFileSync(join(ROOT, "docs", name), "utf8");
const examples = ["cookbook.md", "commands.md", "formats.md"].flatMap((name) =>
  [...page(name).matchAll(/^```console\n\$ (.*)\n([^`]*)```/gm)].map(([, command, shown]) => [command, shown]),
);

test.each(examples)("%s", (command, shown) => {
  const asOnTerminal = command.replace("mapfold group", "$& --output-format table");
  const { stdout, stderr } = shell(asOnTerminal, join(ROOT, "docs/samples"));
  expect(stdout + stderr).toBe(shown);
});

test.each(["group", "sort", "dedupe", "wordcount", "peek"])("every option of %s is in the manual", (command) => {
  const manual = page("commands.md") + page("formats.md");
  const options = shell(`mapfold ${command} --help`, ROOT).stdout.match(/(?<=^ +(?:-\w, )?)--[\w-]+/gm)!;
  expect(options.filter((option) => !manual.includes(option) && !/^--(version|spark)/.test(option))).toEqual([]);
});
