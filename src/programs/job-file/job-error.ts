import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { JobCodeError, MapfoldError } from "../../core/errors.ts";
import { builtFile } from "../../core/paths.ts";
import { printable } from "../../core/wording.ts";
import { COMPILED_MARK, withSourceNames } from "./loader/layout.ts";

/** The scratch file for `--map` and `--reduce`. Its lines would mean nothing to the user. */
export const INLINE_MODULE = "mapfold-inline.mjs";
const MAX_FRAMES = 8;
const MAX_MESSAGE_LENGTH = 2000;

/** What was thrown, with the frames of the job's own files only. */
export function describeThrown(thrown: unknown): string {
  if (!(thrown instanceof Error)) return `the job threw ${inspect(thrown)}`;
  const ours = dirname(builtFile("worker.cjs"));
  const hidden = [
    ours,
    pathToFileURL(ours).href,
    "mapfold:",
    "node:",
    "<anonymous>)",
    "wasm:",
    "piscina",
    `${INLINE_MODULE}:`,
    `${COMPILED_MARK}.`,
  ];
  const frames = (thrown.stack ?? "")
    .split("\n")
    .filter((line) => /^ {4}at /.test(line) && !hidden.some((part) => line.includes(part)));
  const cause = thrown.cause instanceof Error ? `\ncaused by ${describeThrown(thrown.cause)}` : "";
  return (
    [
      printable(`${thrown.name}: ${withSourceNames(thrown.message)}`.slice(0, MAX_MESSAGE_LENGTH)),
      ...frames.slice(0, MAX_FRAMES),
    ].join("\n") + cause
  );
}

/** The engine's own errors pass through the job's code unchanged. `where` is put before the message. */
export function jobError(thrown: unknown, where = ""): MapfoldError {
  return thrown instanceof MapfoldError ? thrown : new JobCodeError(where + describeThrown(thrown));
}
