// Lets map tasks read inputs that are on Hadoop's file systems.
import { hostname } from "node:os";
import { InputError } from "../../core/errors.ts";
import { decodedChunks } from "../../input/decode.ts";
import { fingerprintOf } from "../../input/fingerprint.ts";
import type { Input } from "../../input/input.ts";
import { readInputsThrough, type Source, streamSource } from "../../input/source.ts";
import type { HadoopFiles } from "../hadoop-files.ts";
import { versionOf } from "../version.ts";

function sourceOf(files: HadoopFiles, input: Input): Source {
  if (input.access === "stream") return streamSource(decodedChunks(input, undefined, files.chunks(input)));
  return {
    read: async (into, position) => (await files.read(input, position, into.length)).copy(into),
    async readAppended(into, position) {
      const status = await files.find(input.path);
      // A file system may not show new bytes to a reader that has the file open. They have not arrived then.
      const appended = status && (await files.read(status, position, into.length).catch(() => undefined));
      return appended?.copy(into) ?? 0;
    },
    close() {},
  };
}

/** Any other input, such as one of a program's `files`, is a local file. */
export function readFromHadoop(files: HadoopFiles, inputs: Input[]): void {
  const paths = new Set(inputs.map(({ path }) => path));
  readInputsThrough((input) => (paths.has(input.path) ? sourceOf(files, input) : undefined));
}

async function isIntact(files: HadoopFiles, input: Input): Promise<boolean> {
  const status = await files.find(input.path);
  if (!status) return false;
  if (versionOf(status) === input.identity) return true;
  return status.bytes > input.bytes && fingerprintOf(await files.samples(input)) === input.fingerprint;
}

/** An input may have grown, but not changed in any other way. */
export async function checkUnchanged(files: HadoopFiles, inputs: Input[]): Promise<void> {
  for (const input of inputs) {
    if (await isIntact(files, input)) continue;
    throw new InputError(
      `${input.name} has changed since the job began, or ${hostname()} does not see the same file\n` +
        "Put the input where all executors can read it, such as under hdfs://, and leave it alone while the job runs.",
    );
  }
}
