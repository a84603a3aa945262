import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./helpers.ts";

const SOURCE = join(ROOT, "src");

/** A folder imports only from earlier rows. */
const LAYERS = [
  ["core"],
  ["job", "kernels"],
  ["encoding", "formats"],
  ["input", "shuffle", "output"],
  ["engine"],
  ["query"],
  ["programs"],
  ["spark", "report", "benchmark"],
  ["api"],
  ["index.ts"],
  ["cli"],
];

const folderOf = (path: string) => relative(SOURCE, path).split(sep)[0];
const layerOf = (folder: string) => LAYERS.findIndex((layer) => layer.includes(folder));

test("every folder has its layer", () => {
  expect(readdirSync(SOURCE).filter((folder) => layerOf(folder) < 0)).toEqual([]);
});

test("a folder imports only from the layers below its own", () => {
  const files = readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
  const upward = files.flatMap((name) => {
    const path = join(SOURCE, name);
    return [...readFileSync(path, "utf8").matchAll(/(?:from |import\()"(\.[^"]*)"/g)]
      .map(([, imported]) => folderOf(join(dirname(path), imported)))
      .filter((folder) => folder !== folderOf(path) && layerOf(folder) >= layerOf(folderOf(path)))
      .map((folder) => `${name} imports from ${folder}`);
  });
  expect(upward).toEqual([]);
});
