// The inputs of a job that runs on this machine.
import { fstatSync, type Stats } from "node:fs";
import { join } from "node:path";
import { explained, InputError, UsageError } from "../core/errors.ts";
import { absolutePath, namesBehind, shownName, statOf } from "../core/file-names.ts";
import { readFully, withFile } from "../core/files.ts";
import { PagedList } from "../core/paged-list.ts";
import { isUrl, leadsToHdfsFolder } from "../core/paths.ts";
import { identityOf } from "../core/platform/file-system.ts";
import type { Unpacking } from "./archives/unpacker.ts";
import { LOCAL_FILES } from "./file-tree.ts";
import { fingerprintOf, readSamples } from "./fingerprint.ts";
import { groupOf, type Input, isRecent, type Listing } from "./input.ts";
import type { Openings } from "./opening.ts";
import { isPlainText } from "./signature.ts";
import { Walk } from "./walk.ts";

export const STDIN_NAMES = ["-", "/dev/stdin"];

/** Reads the first bytes now, which also shows before any work starts that the file can be read. */
export function describeFile(
  name: string,
  encoding: string | undefined,
  stats: Stats = statOf(name),
  openings?: Openings,
): Input {
  const isFile = stats.isFile();
  const input: Input = {
    name: shownName(name),
    path: absolutePath(name),
    index: 0,
    bytes: isFile ? stats.size : 0,
    modifiedMs: isFile ? stats.mtimeMs : Date.now(),
    identity: identityOf(name, stats),
    access: "pipe",
    encoding,
  };
  if (!isFile) return input;
  input.changedMs = stats.ctimeMs;
  withFile(name, "r", (fd) => {
    // Files that the kernel makes up as they are read have content but no size.
    if (stats.size === 0) input.access = readFully(fd, Buffer.alloc(1), 0) > 0 ? "pipe" : "file";
    else {
      const samples = readSamples(fd, stats.size);
      input.access = isPlainText(samples[0], name, encoding) ? "file" : "stream";
      openings?.keep(input, samples[0]);
      input.isLive = isRecent(input.modifiedMs);
      input.fingerprint = fingerprintOf(samples);
    }
  });
  return input;
}

function describeStdin(encoding: string | undefined): Input {
  const stats = explained(InputError, "can't read stdin", () => fstatSync(0));
  const isLive = stats.isFile() && isRecent(stats.mtimeMs);
  const modifiedMs = Date.now();
  return { name: "-", path: "-", index: 0, bytes: 0, modifiedMs, isLive, identity: "-", access: "pipe", encoding };
}

export type LocalListing = Listing<PagedList<Input>> & {
  /** Replaces each archive by its members. The inputs of the `rawGroups` are to be read as they are stored instead. */
  unpacked(rawGroups?: readonly number[]): Promise<Listing<PagedList<Input>>>;
};

function asStored(input: Input): Input {
  return { ...input, isRaw: true, access: input.access === "stream" ? "file" : input.access };
}

/** Each group of names is listed by itself. With `unpacking`, long lists go to its scratch folder. */
export async function listGroups(
  groups: readonly (readonly string[])[],
  encoding: string | undefined,
  unpacking?: Unpacking,
  openings?: Openings,
): Promise<LocalListing> {
  let listCount = 0;
  const newPath = unpacking && (() => join(unpacking.scratch(), `list${listCount++}`));
  const inputs = new PagedList<Input>(newPath);
  const pipeGroups = new Map<string, number>();
  let group = 0;
  let hasStream = false;
  const add = (input: Input) => {
    if (input.access === "pipe") {
      const earlier = pipeGroups.get(input.identity);
      if (earlier === group) return;
      if (earlier !== undefined) throw new UsageError(`${input.name} is a pipe, so only one named input can read it`);
      pipeGroups.set(input.identity, group);
    }
    hasStream ||= input.access === "stream";
    input.index = inputs.length;
    if (group > 0) input.group = group;
    inputs.push(input);
  };
  const walk = new Walk(
    LOCAL_FILES,
    (name, { stats }) =>
      add(explained(InputError, `can't read ${shownName(name)}`, () => describeFile(name, encoding, stats, openings))),
    { newPath, signal: unpacking?.signal },
  );
  const addNamed = async (name: string) => {
    if (leadsToHdfsFolder(name)) {
      for (const path of await (await import("./hdfs.ts")).inputsInHdfs(name)) await walk.add(path);
    } else if (STDIN_NAMES.includes(name)) {
      walk.identities.add("-");
      add(describeStdin(encoding));
    } else if (isUrl(name) && !(await LOCAL_FILES.find(name))) throw await LOCAL_FILES.missing(name);
    else for (const exact of namesBehind(name)) await walk.add(exact);
  };
  for (; group < groups.length; group++) {
    if (group > 0) walk.beginGroup();
    for (const name of groups[group]) await addNamed(name);
  }
  const listing = { inputs, identities: walk.identities, notices: await walk.notices() };
  return {
    ...listing,
    async unpacked(rawGroups = []) {
      if (rawGroups.length > 0)
        await inputs.update(async (input) => (rawGroups.includes(groupOf(input)) ? asStored(input) : input));
      if (!unpacking || !hasStream) return listing;
      return (await import("./archives/expand.ts")).expandArchives(listing, unpacking, new PagedList(newPath));
    },
  };
}
