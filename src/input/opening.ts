// An input's very first text, at the least cost: format detection looks at that of every input.
import { constants, gunzipSync, inflateRawSync } from "node:zlib";
import { explained, InputError } from "../core/errors.ts";
import { readFully, withFile } from "../core/files.ts";
import { KIB } from "../core/units.ts";
import type { Input } from "./input.ts";
import { compressionOf } from "./signature.ts";

export const OPENING_BYTES = KIB;
/** Far more than the opening of a usual file inflates to. */
const MAX_INFLATED_BYTES = 64 * KIB;
const MAX_KEPT_OPENINGS = 8192;

/** The text in an input's first stored bytes. It is empty unless they are plain, gzipped or zipped UTF-8. */
export function textOfOpening({ access, encoding, member }: Input, stored: Buffer): string {
  if (access !== "stream") return stored.includes(0) ? "" : String(stored);
  const inflate = member?.zip?.isDeflated ? inflateRawSync : compressionOf(stored) === "gzip" ? gunzipSync : undefined;
  if (encoding !== undefined || !inflate) return "";
  try {
    const inflated = inflate(stored, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_INFLATED_BYTES });
    return inflated.includes(0) ? "" : inflated.toString("utf8", 0, 2 * OPENING_BYTES);
  } catch {
    // Whoever reads on says what is wrong with it.
    return "";
  }
}

/** The openings of inputs on this machine. Those that listing has seen are kept, so that no file is opened again. */
export class Openings {
  readonly #byPath = new Map<string, string>();

  /** `stored` are the file's first OPENING_BYTES. */
  keep(input: Input, stored: Buffer): void {
    if (input.access === "file" && this.#byPath.size < MAX_KEPT_OPENINGS)
      this.#byPath.set(input.path, textOfOpening(input, stored));
  }

  readonly of = (input: Input): string => this.#byPath.get(input.path) ?? readOpening(input);

  clear(): void {
    this.#byPath.clear();
  }
}

function readOpening(input: Input): string {
  if (input.access === "pipe" || input.bytes === 0) return "";
  const stored = Buffer.allocUnsafe(Math.min(OPENING_BYTES, input.member?.keptBytes ?? input.bytes));
  const length = explained(InputError, `can't read ${input.name}`, () =>
    withFile(input.path, "r", (fd) => readFully(fd, stored, input.member?.offset ?? 0)),
  );
  return textOfOpening(input, stored.subarray(0, length));
}
