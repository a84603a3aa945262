import { KIB } from "../core/units.ts";
import { appLines, mixedJsonLines } from "./app-lines.ts";
import { regularVisitLines, userLines, visitLines } from "./join-lines.ts";
import type { Kind } from "./kinds.ts";
import { accessLines, deepJsonLines, eventLines } from "./log-lines.ts";
import { edgeLines, pointLines } from "./number-lines.ts";
import { Random } from "./random.ts";
import type { Shape } from "./shape.ts";
import { distinctKeyLines, fewKeyLines, longKeyLines, measurementLines, salesLines, wideLines } from "./table-lines.ts";
import { chineseLines, proseLines, recordLines, urlLines } from "./text-lines.ts";

const BLOCK_CHARACTERS = 64 * KIB;

/** Each maker gives a function that returns the next row, without its last line end. */
const MAKERS: Record<Kind, (random: Random, shape: Shape) => () => string> = {
  text: proseLines,
  access: accessLines,
  app: appLines,
  sales: salesLines,
  jsonl: (random) => eventLines(random),
  lines: urlLines,
  records: recordLines,
  "shuffled-jsonl": (random) => eventLines(random, (members) => random.shuffle(members)),
  "mixed-jsonl": mixedJsonLines,
  measurements: measurementLines,
  "deep-json": deepJsonLines,
  "wide-csv": wideLines,
  "long-keys": longKeyLines,
  "few-keys": fewKeyLines,
  "distinct-keys": distinctKeyLines,
  "users-csv": userLines,
  "visits-jsonl": visitLines,
  "regulars-jsonl": regularVisitLines,
  chinese: chineseLines,
  graph: edgeLines,
  points: pointLines,
};

/** Yields blocks of whole lines. The same arguments give the same bytes. */
export function generate(kind: Kind, shape: Shape, seed: number): Generator<Buffer> {
  const nextRow = MAKERS[kind](new Random(seed), shape);
  return "rows" in shape ? blocksOf(nextRow, shape.rows) : upToSize(blocksOf(nextRow, Infinity), shape.sizeBytes);
}

function* blocksOf(nextRow: () => string, rows: number): Generator<Buffer> {
  for (let leftRows = rows; leftRows > 0;) {
    let text = "";
    for (; leftRows > 0 && text.length < BLOCK_CHARACTERS; leftRows--) text += `${nextRow()}\n`;
    yield Buffer.from(text);
  }
}

/** Ends with the first line that reaches `sizeBytes`. */
function* upToSize(blocks: Iterable<Buffer>, sizeBytes: number): Generator<Buffer> {
  let leftBytes = sizeBytes;
  for (const block of blocks) {
    if (leftBytes <= 0) return;
    yield block.length > leftBytes ? block.subarray(0, block.indexOf("\n", leftBytes - 1) + 1) : block;
    leftBytes -= block.length;
  }
}
