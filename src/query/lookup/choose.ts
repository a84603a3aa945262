// Estimates which way of --lookup is faster. A cost is the number of bytes that a worker scans in the same time.
import { MIB } from "../../core/units.ts";
import { INFLATION, totalWeight } from "../../engine/coordinator/splits.ts";
import type { Planning } from "../../engine/task/step.ts";
import type { Input } from "../../input/input.ts";
import type { Survey } from "./survey.ts";
import { heldBytesFor, scaled, type TableSize } from "./table.ts";

/** For a row of the table: putting it into a large hash table, or shuffling it and putting it into a small one. */
const HELD_ROW_COST = 60;
const JOINED_ROW_COST = 70;
/** For a byte of the input. A join scans it twice, and shuffles its keys and their matches. */
const HELD_INPUT_COST = 1.5;
const JOINED_INPUT_COST = 3.7;
/** For a join's three phases, however little they have to do. */
const JOIN_START_COST = 32 * MIB;
/** A guess, since the size of a pipe is not known. */
const PIPE_BYTES = 256 * MIB;

interface Estimate {
  isExact: boolean;
  textBytes: number;
  size: TableSize;
}

/** The size of a whole table, of which the survey may have seen only the top. */
export function estimateOf({ isWhole, readBytes, size }: Survey, { bytes, access }: Input): Estimate {
  const textBytes = isWhole ? readBytes : Math.max(readBytes, bytes * (access === "stream" ? INFLATION : 1));
  return { isExact: isWhole, textBytes, size: isWhole ? size : scaled(size, textBytes / readBytes) };
}

export function isBetterHeld({ isExact, textBytes, size }: Estimate, { inputs, workersHolding }: Planning): boolean {
  const { rowCount } = size;
  const holders = workersHolding(heldBytesFor(size));
  if (holders === 0) return false;
  const inputBytes = totalWeight(inputs) + (inputs.some(({ access }) => access === "pipe") ? PIPE_BYTES : 0);
  // One worker measures the table, and then each reads all of it. A join shares out all its work.
  const held = (isExact ? 1 : 2) * textBytes + rowCount * HELD_ROW_COST + (inputBytes * HELD_INPUT_COST) / holders;
  const shared = textBytes + rowCount * JOINED_ROW_COST + inputBytes * JOINED_INPUT_COST;
  return held <= JOIN_START_COST + shared / workersHolding(0);
}
