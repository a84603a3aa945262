import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { group } from "#dist/index.js";
import { folderWith } from "../helpers.ts";

test("the library writes one file, by its ending in any letter case", async () => {
  const folder = folderWith({ "a.csv": "k\nx\n" });
  await group({ input: join(folder, "a.csv"), by: "k", to: join(folder, "new/R.CSV.GZ") });
  expect(readdirSync(join(folder, "new"))).toEqual(["R.CSV.GZ"]);
  expect(String(gunzipSync(readFileSync(join(folder, "new/R.CSV.GZ"))))).toBe("k,count\nx,1\n");
});

test.each([
  [{ to: "r.xlsx" }, ".parquet or .svg"],
  [{ to: "csv" }, "has none that it knows"],
  [{ to: "r.parquet.gz" }, "has none that it knows"],
  [{ to: "r.csv", output: "out" }, "leave out either"],
  [{ to: "r.csv", outputFormat: "tsv" }, "leave out --output-format tsv"],
  [{ to: "r.csv", compress: "gzip" }, "leave out --compress"],
  [{ to: "r.csv", spark: "local" }, "does not go with --spark"],
  [{ to: "s3a://bucket/r.csv" }, "on this machine"],
  [{ to: "r.csv", stats: "r.csv" }, "names the same file"],
] as const)("%j is refused", async (options, message) => {
  const input = join(folderWith({ a: "" }), "a");
  await expect(group({ input, ...options })).rejects.toThrow(message);
});
