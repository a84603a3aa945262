// A piece is what the cache keeps of one map task. It covers part of an input, or several inputs that follow each other.
import { type Basis, type Facts, type TextRead, TRAITS } from "../../input/basis.ts";
import type { MapResult } from "../task/task.ts";

const HOUR_MS = 3_600_000;
const LEAST_YEAR_MS = 365 * 24 * HOUR_MS;
/** A change of clocks moves the latest time that a stamp without a year can have. */
const YEAR_MARGIN_MS = 3 * HOUR_MS;
const SECOND_MS = 1000;

/** Seals are signs that a file is the one that was mapped, which cost less to check than its text. */
export interface Seals {
  /** Its size, times and inode. */
  stamp?: string;
  /** A digest of its compressed bytes. */
  stored?: string;
}

/** One of a piece's inputs, as it was mapped. */
export interface MappedInput extends Facts, TextRead, Seals {
  /** Stands for how it was read. */
  format: string;
}

export type Boundaries = Pick<MapResult, "startedAt" | "startState" | "endedAt" | "endState">;

export interface Piece extends Omit<Basis, "texts">, Boundaries {
  inputs: MappedInput[];
  /** As in a split: `start` is in the first input, and `end` in the last. It is Infinity if that input ends there. */
  start: number;
  end: number;
  /** The times of `--since` and `--until` that the job's key leaves out. */
  bounds: number[];
  /** How long the task took. */
  elapsedMs: number;
}

/** Whether the second begins just as the first ends. A task only guesses where its first record is. */
export function isContinuedBy(first: Boundaries, second: Boundaries): boolean {
  return first.endedAt === second.startedAt && first.endState === second.startState;
}

/** Whether each stamp without a year gets the same one in a file that was changed so much later. */
function keepsYears({ leastMs, greatestMs }: Piece["yearlessAges"], laterMs: number): boolean {
  if (laterMs === 0) return true;
  return leastMs + laterMs > YEAR_MARGIN_MS && greatestMs + laterMs < LEAST_YEAR_MS - YEAR_MARGIN_MS;
}

/** Whether an input with the same text gives the piece's result, given these facts about it. */
export function agreesInFacts({ traits, yearlessAges }: Piece, mapped: MappedInput, now: Facts): boolean {
  return (
    traits.every((trait) => TRAITS[trait](mapped) === TRAITS[trait](now)) &&
    (!mapped.lacksLineEnd || Boolean(mapped.isLive) === Boolean(now.isLive)) &&
    keepsYears(yearlessAges, now.modifiedMs - mapped.modifiedMs)
  );
}

/** Whether these times for `--since` and `--until` choose the same records as the piece's own did. */
export function agreesInBounds({ bounds, times }: Piece, now: number[]): boolean {
  return bounds.every((bound, index) => {
    const [low, high] = [Math.min(bound, now[index]), Math.max(bound, now[index])];
    return low === high || (times && (high <= times.earliestMs || low >= times.latestMs + SECOND_MS));
  });
}
