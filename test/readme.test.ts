import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { examplesIn } from "./cli/manual.ts";
import { folderWith, mapfold, ROOT, wordsOf } from "./helpers.ts";

const readme = readFileSync(join(ROOT, "README.md"), "utf8");

test("npm start counts the words of the sample", () => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const [node, cli, ...args] = wordsOf(scripts.start);
  expect([node, cli]).toEqual(["node", "dist/cli.cjs"]);
  expect(mapfold(args).stdout).toMatch(/^the\t10\na\t7\n/);
});

test("the README's commands print what it shows, and draw its chart", () => {
  const cwd = folderWith();
  cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });
  const examples = examplesIn(readme);
  expect(examples).toHaveLength(3);
  for (const [command, shown] of examples) expect(mapfold(wordsOf(command).slice(1), { cwd }).stdout).toBe(shown);
  expect(readFileSync(join(cwd, "latency.svg"), "utf8")).toBe(readFileSync(join(ROOT, "docs/latency.svg"), "utf8"));
});

test("the README's job runs", () => {
  const cwd = folderWith({ "job.ts": /```ts\n([^`]*)```/.exec(readme)![1] });
  expect(mapfold(["run", "job.ts"], { cwd, input: "b a b\n" }).stdout).toBe("a\t1\nb\t2\n");
});

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (path: string) =>
  [...readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link in the manual leads to a file, and to a heading if it names one", () => {
  const docs = readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? join("docs", name) : []));
  const links = ["README.md", "CONTRIBUTING.md", ...docs].flatMap((page) =>
    [
      ...readFileSync(join(ROOT, page), "utf8")
        .replace(/```[^]*?```|`[^`]*`/g, "")
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)/g),
    ].map(([, file, anchor]) => ({ page, path: file ? join(ROOT, dirname(page), file) : join(ROOT, page), anchor })),
  );
  expect(links).not.toEqual([]);
  expect(
    links.filter(({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor))),
  ).toEqual([]);
});
