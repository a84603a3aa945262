import { KIB } from "../core/units.ts";
import { appLines, mixedJsonLines } from "./app-lines.ts";
import { regularVisitLines, userLines, visitLines } from "./join-lines.ts";
import type { Kind } from "./kinds.ts";
import { accessLines, deepJsonLines, eventLines } from "./log-lines.ts";
import { Random } from "./random.ts";
import { distinctKeyLines, fewKeyLines, longKeyLines, measurementLines, salesLines, wideLines } from "./table-lines.ts";
import { chineseLines, proseLines, recordLines, urlLines } from "./text-lines.ts";

const BLOCK_CHARACTERS = 64 * KIB;

/** Each maker gives a function that returns the next line, without its line end. */
const MAKERS: Record<Kind, (random: Random, sizeBytes: number) => () => string> = {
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
};

/** Yields whole lines, up to the first that reaches `sizeBytes`. The same arguments give the same bytes. */
export function* generate(kind: Kind, sizeBytes: number, seed: number): Generator<Buffer> {
  const nextLine = MAKERS[kind](new Random(seed), sizeBytes);
  for (let leftBytes = sizeBytes; leftBytes > 0;) {
    let text = "";
    while (text.length < BLOCK_CHARACTERS) text += `${nextLine()}\n`;
    const block = Buffer.from(text);
    yield block.length > leftBytes ? block.subarray(0, block.indexOf("\n", leftBytes - 1) + 1) : block;
    leftBytes -= block.length;
  }
}
