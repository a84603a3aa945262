// What the kernels export. The build describes each name in TypeScript, so `tsc` refuses a caller that is out of step.
//
//   a function          is a method of `kernel` (`../kernel.ts`), with its parameter names and doc comment
//   a constant          is a plain constant of `../exports.ts`, which does not load the kernels
//   an unmanaged class  is a layout in `../exports.ts`, with `size` and `offsets`; `../structs.ts` fills one by name
//
// To add one, export it from its file and list it here.
export { COUNT, MAX, MIN, SUM, Tally } from "./aggregate";
export { countMet, countPresent, countRows, foldDecimals, mergeStates, tallyDoubles, writeCount } from "./aggregate";
export { clearBytes, compare, copyBytes, totalLength } from "./bytes";
export { scanSeparated } from "./csv";
export { Decimal, isTooWide, parseDecimals, writeDecimal } from "./decimal";
export { copyEscaped, copyPlain, unescapeColumn } from "./escapes";
export { PAIR, readPair, scanLogfmt, scanWords } from "./fields";
export { GroupCell, GroupShape, packGroups, passedCount, passLane } from "./groups";
export { scanJson } from "./json";
export { hadoopHash, joinColumns, splitKey } from "./keys";
export { countLines, framedAscii, framedEnd, frameLines } from "./lines";
export { feedRun, hungryRun, mergePairs, startMerge } from "./merge";
export { orderNumbers, parseDoubles } from "./number";
export { ACCEPTS_EMPTY, ACCEPTS_EQUAL, ACCEPTS_GREATER, ACCEPTS_LESS } from "./rows";
export { allKept, compactColumn, compareCells, dropUnmet, hasField, RECORDS, UNWANTED, VERDICTS } from "./rows";
export { checksum, countKeys, firstOfEachKey, packedEnd, packLines, packPairs } from "./run";
export { borrowScratch, keepScratch, resetScratch } from "./scratch";
export { listEntries, listPairs, startSort } from "./sort";
export { appendPairs, moveSlots, putPairs } from "./table";
export { scanTemplate, splitRequests, splitUrls } from "./template";
export { parseTimes } from "./time";
export { gatherTexts } from "./utf8";
export { foldAscii, foldRaw, foldUnicode, listedEnd, listWords } from "./words";

export const HEAP_BASE: usize = __heap_base;

export {
  cutPairs,
  foldHashes,
  hashAsJavaStrings,
  keyRanges,
  packJoined,
  unwrapPairs,
  writeLengths,
  writePartitions,
} from "./streaming";
