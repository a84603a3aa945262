// The inputs of a job that runs on this machine.
import { fstatSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { explained, InputError } from "../core/errors.ts";
import { readFully, withFile } from "../core/files.ts";
import { isUrl } from "../core/paths.ts";
import { identityOf } from "../core/platform/file-system.ts";
import type { Unpacking } from "./archives/unpacker.ts";
import { LOCAL_FILES } from "./file-tree.ts";
import { fingerprintOf, readSamples } from "./fingerprint.ts";
import { type Input, isRecent, type Listing } from "./input.ts";
import { isPlainText } from "./signature.ts";
import { Walk } from "./walk.ts";

export const STDIN_NAMES = ["-", "/dev/stdin"];

/** Reads the first bytes now, which also shows before any work starts that the file can be read. */
export function describeFile(name: string, encoding: string | undefined): Omit<Input, "index"> {
  const stats = statSync(name);
  const modifiedMs = stats.isFile() ? stats.mtimeMs : Date.now();
  const input = {
    name,
    path: resolve(name),
    bytes: stats.size,
    modifiedMs,
    identity: identityOf(name, stats),
    encoding,
  };
  if (!stats.isFile()) return { ...input, bytes: 0, access: "pipe" };
  return withFile(name, "r", (fd) => {
    // Files that the kernel makes up as they are read have content but no size.
    if (stats.size === 0) return { ...input, access: readFully(fd, Buffer.alloc(1), 0) > 0 ? "pipe" : "file" };
    const samples = readSamples(fd, stats.size);
    const access = isPlainText(samples[0], name, encoding) ? "file" : "stream";
    return { ...input, access, isLive: isRecent(modifiedMs), fingerprint: fingerprintOf(samples) };
  });
}

function describeStdin(encoding: string | undefined): Omit<Input, "index"> {
  const stats = explained(InputError, "can't read stdin", () => fstatSync(0));
  const isLive = stats.isFile() && isRecent(stats.mtimeMs);
  return { name: "-", path: "-", bytes: 0, modifiedMs: Date.now(), isLive, identity: "-", access: "pipe", encoding };
}

/** With `unpacking`, each archive gives way to its members. */
export async function listInputs(
  names: readonly string[],
  encoding: string | undefined,
  unpacking?: Unpacking,
): Promise<Listing> {
  const inputs: Input[] = [];
  const add = (input: Omit<Input, "index">) => inputs.push({ ...input, index: inputs.length });
  const walk = new Walk(LOCAL_FILES, (name) =>
    add(explained(InputError, `can't read ${name}`, () => describeFile(name, encoding))),
  );
  for (const name of names) {
    if (isUrl(name) && !(await LOCAL_FILES.find(name))) throw await LOCAL_FILES.missing(name);
    if (!STDIN_NAMES.includes(name)) await walk.add(name);
    else if (!inputs.some(({ path }) => path === "-")) add(describeStdin(encoding));
  }
  const listing = { inputs, identities: inputs.map(({ identity }) => identity), notices: await walk.notices() };
  if (!unpacking || !inputs.some(({ access }) => access === "stream")) return listing;
  return (await import("./archives/expand.ts")).expandArchives(listing, unpacking);
}
