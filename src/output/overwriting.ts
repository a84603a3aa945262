// What --overwrite may replace, on any file system: a folder of nothing but result files, none of them an input.
import { UsageError } from "../core/errors.ts";
import { isDesktopFile } from "../core/paths.ts";
import { excerpt } from "../core/wording.ts";

const RESULT_FILE = /^(_SUCCESS|([A-Za-z0-9]+-[mr]|part)-\d{5,}(\.gz|\.deflate)?)$/;

function refusal(output: string, reason: string): UsageError {
  return new UsageError(`${output} ${reason}\nName another --output.`);
}

/** For an output that exists. `isFolder` is asked only with `overwrite`. */
export function checkReplacing(output: string, overwrite: boolean, isFolder: () => boolean): void {
  if (!overwrite) {
    throw new UsageError(
      `the output ${output} exists already\nName another --output, or replace an earlier result with --overwrite.`,
    );
  }
  if (!isFolder()) throw refusal(output, "exists and is no folder");
}

export function checkReplacedEntry(output: string, name: string, isFile: boolean): void {
  if (isFile && (RESULT_FILE.test(name) || isDesktopFile(name))) return;
  throw refusal(output, `holds ${excerpt(name)}, which mapfold did not write, so --overwrite won't replace it`);
}

export function holdsInput(output: string, input: string): UsageError {
  return refusal(output, `holds the input ${input}, so --overwrite won't replace it`);
}
