import { type Sequence, stretchOf } from "../core/paged-list.ts";
import type { Chunks } from "./chunks.ts";
import type { IdentitySet } from "./identity-set.ts";

/** One file, pipe or member of an archive. Plain data, like everything that a task is given. */
export interface Input {
  /** As the user named it, for messages and `_file`. */
  name: string;
  /** Absolute; `-` for stdin. A call into the file system needs its `systemPath`. */
  path: string;
  /** Its place in input order. */
  index: number;
  /** Which of the job's lists of names has led to it, if that is not the first. */
  group?: number;
  /** The job wants its bytes as they are stored: not unpacked, decompressed or decoded. */
  isRaw?: boolean;
  /** The stored size when the job began. No more than this is read. */
  bytes: number;
  /** When it last changed, as of the job's start. For a pipe, the job's start. */
  modifiedMs: number;
  /** The time that the system keeps of a file's last change of any kind, which no program can set. */
  changedMs?: number;
  /** It had changed within a minute before the job began, so a writer may be in the middle of its last line. */
  isLive?: boolean;
  /** For a live file that is read twice: how far past `bytes` both passes may look for the end of that line. */
  appendedBytes?: number;
  /** Device and inode, to notice a file that was replaced. */
  identity: string;
  /** To notice a file that was cut and has grown again. See `fingerprint.ts`. */
  fingerprint?: number;
  /**
   * file: read at any offset. stream: compressed or in another encoding, so one task decodes it from the front.
   * pipe: can be read only once. spool: the coordinator decodes it into segments, which any task can read.
   */
  access: "file" | "stream" | "pipe" | "spool";
  encoding?: string;
  spooling?: Spooling;
  member?: Member;
  /** For a member: the outermost archive, and its place among all that is read of that. */
  archive?: { file: StoredFile; place: number };
  /** What it may unpack to, if that does not follow from its own size. */
  maxInflatedBytes?: number;
}

/** In input order. There may be more of them than memory holds, so they are gone through and not collected. */
export type Inputs = Sequence<Input>;

export function groupOf({ group = 0 }: Input): number {
  return group;
}

/** The inputs of a group lie side by side. They keep their `index`, so that is not their place in the slice. */
export function sliceOfGroup(inputs: Inputs, group: number): Inputs {
  let [start, end] = [0, 0];
  for (const input of inputs) {
    if (groupOf(input) > group) break;
    if (groupOf(input) < group) start++;
    end++;
  }
  return stretchOf(inputs, start, end);
}

export function mayHaveText({ access, bytes }: Input): boolean {
  return access === "pipe" || bytes > 0;
}

/** A file as the job found it. */
export type StoredFile = Pick<
  Input,
  "name" | "path" | "bytes" | "modifiedMs" | "changedMs" | "identity" | "fingerprint"
>;

/** Where the stored bytes of an archive's member are. */
export interface Member {
  /** The archive, or a scratch file that it was unpacked to. */
  file: StoredFile;
  offset: number;
  /** Set if the file holds only so many of the member's first bytes. The rest comes from `Listing.deferred`. */
  keptBytes?: number;
  /** What a zip archive says of the content. */
  zip?: { isDeflated: boolean; bytes: number; checksum: number };
}

export function isDeferred({ member }: Input): boolean {
  return member?.keptBytes !== undefined;
}

/** Only the coordinator can read it, so tasks get it through a spool. */
export function mustBeSpooled(input: Input): boolean {
  return input.access === "pipe" || isDeferred(input);
}

/** How a task finds the bytes of an input that the coordinator spools. */
export interface Spooling {
  /** Its segments are this path and a number. */
  path: string;
  /** Shared memory that says how far the coordinator has got. */
  progress: BigInt64Array;
  /** A task that has read all that has come ends there, so that its rows can be written. */
  isStreamed: boolean;
}

/** What the names that a user gave stand for. */
export interface Listing<List = Inputs> {
  inputs: List;
  /** Of the files and folders behind them. */
  identities: IdentitySet;
  /** On what was left out. */
  notices: string[];
  /** Opens the stored bytes of each member that takes another pass through its archive, by the input's index. */
  deferred?: Map<number, () => Chunks>;
}

/** Owns the records that begin after `start`, up to and at `end`, as on Hadoop; and the one at 0 if `start` is 0. */
export interface Split {
  input: Input;
  start: number;
  /** Infinity for all of a stream. */
  end: number;
}

const LIVE_MS = 60_000;

/** The clock of a file server may be ahead of this one. */
export function isRecent(modifiedMs: number): boolean {
  return Math.abs(Date.now() - modifiedMs) < LIVE_MS;
}
