// Turns the names that a user gives into inputs on Hadoop's file systems, in the same order as on one machine.
import { readdirSync, statSync } from "node:fs";
import { posix } from "node:path";
import { InputError, UsageError } from "../core/errors.ts";
import { isUrl } from "../core/paths.ts";
import { HEAD_BYTES } from "../engine/coordinator/streams.ts";
import { peek } from "../input/chunks.ts";
import { decodedChunks } from "../input/decode.ts";
import { identityOf, type Input } from "../input/input.ts";
import { inByteOrder } from "../input/list.ts";
import { compressionOf, foreignEncodingOf, SIGNATURE_BYTES } from "../input/signature.ts";
import type { FileStatus, HadoopFiles } from "./hadoop-files.ts";
import { versionOf } from "./version.ts";

const PARALLEL_READS = 32;

/** The path on this machine, if it is one. */
export function localPathOf(path: string): string | undefined {
  return path.startsWith("file:") ? path.replace(/^file:(\/\/(?=\/))?/, "") : undefined;
}

/** The same for every name of one file. */
export function identityOfStatus({ realPath }: FileStatus): string {
  const localPath = localPathOf(realPath);
  const stats = localPath === undefined ? undefined : statSync(localPath, { throwIfNoEntry: false });
  if (stats && !stats.isFile() && !stats.isDirectory())
    throw new UsageError(`with --spark the executors read the input, so it can't be a pipe, as ${localPath} is`);
  return stats ? identityOf(stats) : realPath;
}

function sorted(named: [string, FileStatus][]): [string, FileStatus][] {
  const byName = new Map(named);
  return inByteOrder([...byName.keys()]).map((name) => [name, byName.get(name)!]);
}

async function expand(files: HadoopFiles, name: string): Promise<[string, FileStatus][]> {
  const status = await files.find(name);
  if (status) return [[name, status]];
  if (!/[*?[{]/.test(name)) {
    const path = await files.locate(name);
    throw new InputError(`can't read ${name}: no such file or directory${path === name ? "" : ` (${path})`}`);
  }
  const withoutScheme = (path: string) => path.replace(/^[^/]*(\/\/[^/]*)?/, "");
  const here = withoutScheme(await files.locate("."));
  const nameOf = (path: string) =>
    isUrl(name) ? path : name.startsWith("/") ? withoutScheme(path) : posix.relative(here, withoutScheme(path));
  // Hidden names match only where the pattern spells out their first character. It has no **, so the levels line up.
  const levels = name.split("/").filter(Boolean).reverse();
  const isShown = ({ path }: FileStatus) =>
    path
      .split("/")
      .reverse()
      .every((part, level) => !(level === 0 ? /^[._]/ : /^\./).test(part) || !/^[*?[]/.test(levels[level] ?? ""));
  const matches = (await files.match(name)).filter(isShown);
  if (matches.length === 0) throw new InputError(`no file matches ${name}`);
  return sorted(matches.map((match) => [nameOf(match.path), match]));
}

/** Hadoop leaves out a local file that it can't open, such as a dead link, and says nothing. */
async function childrenOf(files: HadoopFiles, folder: FileStatus): Promise<[string, FileStatus][]> {
  const isShown = (name: string) => !/^[._]/.test(name);
  const children = new Map((await files.list(folder.path)).map((child) => [posix.basename(child.path), child]));
  const localPath = localPathOf(folder.realPath);
  const missing = localPath && readdirSync(localPath).find((name) => isShown(name) && !children.has(name));
  if (missing)
    throw new InputError(`can't read ${localPath}/${missing}: Hadoop does not find it\nRename or remove it.`);
  return sorted([...children].filter(([name]) => isShown(name)));
}

/** Like a spool, it can be read anywhere but not at once, so tasks count lines as they go. */
export function inputOf(name: string, status: FileStatus, index: number): Input {
  const { path, bytes, modifiedMs } = status;
  return { name, path, index, bytes, modifiedMs, identity: versionOf(status), access: "spool" };
}

/** Returns the inputs, and the identities of their files. */
export async function listHadoopInputs(
  files: HadoopFiles,
  names: readonly string[],
  encoding: string | undefined,
): Promise<[Input[], Set<string>]> {
  const inputs: Input[] = [];
  const seen = new Set<string>();
  const add = async (name: string, status: FileStatus): Promise<void> => {
    if (seen.size === seen.add(identityOfStatus(status)).size) return;
    if (!status.isFolder) return void inputs.push({ ...inputOf(name, status, inputs.length), encoding });
    for (const [base, child] of await childrenOf(files, status)) await add(name.replace(/\/?$/, "/") + base, child);
  };
  for (const name of names) for (const [match, status] of await expand(files, name)) await add(match, status);

  const waiting = inputs.values();
  const sniffAll = async () => {
    for (const input of waiting) {
      const head = await files.read(input, 0, SIGNATURE_BYTES, true);
      if (head.length > 0 && (compressionOf(head) || foreignEncodingOf(head, encoding))) input.access = "stream";
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_READS }, sniffAll));
  return [inputs, seen];
}

export async function headOf(files: HadoopFiles, input: Input): Promise<Buffer> {
  if (input.access !== "stream") return files.read(input, 0, HEAD_BYTES);
  const chunks = decodedChunks(input, undefined, files.chunks(input));
  const head = Buffer.from((await peek(chunks, HEAD_BYTES))[0].subarray(0, HEAD_BYTES));
  await chunks.return();
  return head;
}
