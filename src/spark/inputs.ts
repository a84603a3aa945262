// Turns the names that a user gives into inputs on Hadoop's file systems, in the same order as on one machine.
import { statSync } from "node:fs";
import { posix } from "node:path";
import { InputError, UsageError } from "../core/errors.ts";
import { identityOf } from "../core/platform/file-system.ts";
import { pathOfFileUri } from "../core/platform/names.ts";
import { HEAD_BYTES } from "../engine/coordinator/streams.ts";
import { detectArchive } from "../input/archives/detect.ts";
import { decodedChunks, unpackedChunks } from "../input/decode.ts";
import { type FileTree, LOCAL_FILES, type TreeEntry } from "../input/file-tree.ts";
import { fingerprintOf } from "../input/fingerprint.ts";
import { peekPastHole } from "../input/head.ts";
import { groupOf, type Input, type Inputs, isRecent, type Listing } from "../input/input.ts";
import { compressionOf, foreignEncodingOf } from "../input/signature.ts";
import { Walk } from "../input/walk.ts";
import type { FileStatus, HadoopFiles } from "./hadoop-files.ts";
import { versionOf } from "./version.ts";

const PARALLEL_READS = 32;

/** The path on this machine, if it is one. */
export function localPathOf(path: string): string | undefined {
  return path.startsWith("file:") ? pathOfFileUri(path) : undefined;
}

/** The same for every name of one file. */
export function identityOfStatus({ realPath }: FileStatus): string {
  const localPath = localPathOf(realPath);
  const stats = localPath === undefined ? undefined : statSync(localPath, { throwIfNoEntry: false });
  if (stats && !stats.isFile() && !stats.isDirectory())
    throw new UsageError(`with --spark the executors read the input, so it can't be a pipe, as ${localPath} is`);
  return stats ? identityOf(localPath!, stats) : realPath;
}

/** It keeps what a folder's listing tells of each file, since every question to Hadoop takes a round trip. */
function hadoopTree(files: HadoopFiles): FileTree<TreeEntry & FileStatus> {
  const listed = new Map<string, FileStatus>();
  const statusOf = async (name: string) => listed.get(name.replace(/(?<=[^/:])\/$/, "")) ?? (await files.find(name));
  return {
    async find(name) {
      const status = await statusOf(name);
      return status && { ...status, identity: identityOfStatus(status) };
    },
    async list(name) {
      const folder = (await statusOf(name))!;
      const children = new Map((await files.list(folder.path)).map((child) => [posix.basename(child.path), child]));
      for (const [base, child] of children) listed.set(name === "." ? base : name.replace(/\/?$/, "/") + base, child);
      // Hadoop leaves out a local file that it can't open, such as a dead link, and says nothing.
      const localPath = localPathOf(folder.realPath);
      return localPath === undefined ? [...children.keys()] : LOCAL_FILES.list(localPath);
    },
    async missing(name) {
      const path = await files.locate(name);
      return new InputError(`can't read ${name}: no such file or directory${path === name ? "" : ` (${path})`}`);
    },
  };
}

/** Like a spool, it can be read anywhere but not at once, so tasks count lines as they go. */
export function inputOf(name: string, status: FileStatus, index: number): Input {
  const { path, bytes, modifiedMs } = status;
  return { name, path, index, bytes, modifiedMs, identity: versionOf(status), access: "spool" };
}

export async function listHadoopInputs(
  files: HadoopFiles,
  groups: readonly string[][],
  encoding: string | undefined,
): Promise<Listing> {
  const inputs: Input[] = [];
  let group = 0;
  const walk = new Walk(hadoopTree(files), (name, status) =>
    inputs.push({ ...inputOf(name, status, inputs.length), group, encoding, isLive: isRecent(status.modifiedMs) }),
  );
  for (; group < groups.length; group++) {
    if (group > 0) walk.beginGroup();
    for (const name of groups[group]) await walk.add(name);
  }
  return { inputs, identities: walk.identities, notices: await walk.notices() };
}

/** Looks at the first bytes of each input, and notes how it must be read. */
export async function sniffInputs(files: HadoopFiles, inputs: Inputs, rawGroups: number[]): Promise<void> {
  const waiting = [...inputs].values();
  const sniffAll = async () => {
    for (const input of waiting) {
      const samples = await files.samples(input, true);
      input.fingerprint = fingerprintOf(samples);
      input.isRaw = rawGroups.includes(groupOf(input));
      if (input.isRaw) continue;
      const [head] = samples;
      const archive = await detectArchive(input, head, () => unpackedChunks(input, undefined, files.chunks(input)));
      if (archive) {
        throw new UsageError(
          `${input.name} is a ${archive} archive, which can't be read with --spark\nUnpack it, or run the job on one machine.`,
        );
      }
      if (head.length > 0 && (compressionOf(head, input.name) || foreignEncodingOf(head, input.encoding)))
        input.access = "stream";
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_READS }, sniffAll));
}

export async function headOf(files: HadoopFiles, input: Input): Promise<Buffer> {
  const stored = input.access === "stream" ? undefined : await files.read(input, 0, HEAD_BYTES);
  if (stored && stored[0] !== 0) return stored;
  const chunks = decodedChunks(input, undefined, files.chunks(input));
  const head = Buffer.from((await peekPastHole(chunks, HEAD_BYTES))[0].subarray(0, HEAD_BYTES));
  await chunks.return();
  return head;
}
