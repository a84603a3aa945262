// `context.data` travels as a file, so that it is not copied for each task.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { explained, UsageError } from "../../core/errors.ts";
import { onScratch } from "../../core/files.ts";
import { excerpt } from "../../core/wording.ts";
import type { JobOptions } from "./options.ts";

/** The text of `--data` is stored as it is, and only workers parse it. */
const JSON_NAME = "data.json";
const VALUE_NAME = "data.v8";

function converted<T>(failure: string, convert: () => T): T {
  try {
    return convert();
  } catch (error) {
    throw new UsageError(`${failure}: ${excerpt((error as Error).message)}`);
  }
}

/** Writes the data to scratch, if there is any, and returns the path. */
export function storeData({ data, dataFile }: JobOptions, scratch: string): string | undefined {
  if (data === undefined && dataFile === undefined) return undefined;
  if (data !== undefined && dataFile !== undefined) throw new UsageError("give either data or dataFile");
  const content =
    dataFile === undefined
      ? converted("data can't be copied to the workers", () => serialize(data))
      : explained(UsageError, `can't read --data ${dataFile}`, () => readFileSync(dataFile));
  const path = join(scratch, dataFile === undefined ? VALUE_NAME : JSON_NAME);
  onScratch(path, () => writeFileSync(path, content));
  return path;
}

/** A thread serves one job, and reads its data once. */
let loaded: { data: unknown } | undefined;

export function loadData(path: string | undefined): unknown {
  if (path === undefined) return undefined;
  if (loaded) return loaded.data;
  const content = onScratch(path, () => readFileSync(path));
  const parse = () => JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(content));
  loaded = {
    data: path.endsWith(JSON_NAME) ? converted("--data needs JSON", parse) : deserialize(content),
  };
  return loaded.data;
}
