// What the kernels export. The build describes each name in TypeScript, so `tsc` refuses a caller that is out of step.
//
//   a function          is a method of `kernel` (`../kernel.ts`), with its parameter names and doc comment
//   a constant          is a plain constant of `../exports.ts`, which does not load the kernels
//   an unmanaged class  is a layout in `../exports.ts`, with `size` and `offsets`; `../structs.ts` fills one by name
//
// To add one, export it from its file and list it here. A second result goes into `Outcome`.
export { COUNT, Folds, KEPT, LIST, MAX, MIN, SQUARES, SUM, Tally } from "./aggregate";
export { countMet, countRows, foldDecimals, mergeStates, tallyDoubles, writeCount } from "./aggregate";
export { ByteClass } from "./byte-class";
export { clearBytes, compare, copyBytes, fillBytes, findEither, Span, totalLength, VECTOR_BYTES } from "./bytes";
export { packCells } from "./cells";
export { scanSeparated } from "./csv";
export { findNames, learnNames, NAME_TABLE_BYTES } from "./csv-names";
export { afterByteOrderMark, COMMENT, Dialect, dropPadding, scanRow, SHORT_ROW } from "./csv-row";
export { Decimal, isTooWide, parseDecimals } from "./decimal";
export { MAX_NUMBER_BYTES, writeDecimal } from "./decimal-text";
export { BLANKS, CellTarget, cutDirected, DIRECTED_CELLS, emptyCells, joinStamps } from "./directed";
export { MAX_DIRECTED_CELLS, rowsOfOneKind, scanDirected, startsWithDirective } from "./directed";
export { copyEscaped, copyPlain, hasStrayBackslash, unescapeColumn } from "./escapes";
export { NO_BREAK_GAP, readPair, scanLogfmt, scanWords } from "./fields";
export { DEVIATION, DISTINCT, GroupCell, MEAN, PERCENTILE, SHARE } from "./group-cells";
export { quickDeviation, quickMean, SIDE_TOTAL_BYTES } from "./group-cells";
export { endOfPrefix, GroupShape, packGroups } from "./groups";
export { endOfNuls, rowsBeforeHole } from "./holes";
export { markNetworks, Network, setNetwork } from "./networks";
export {
  fillEmptyCells,
  gatherCells,
  listNewStates,
  listRows,
  loadSpans,
  maskCells,
  repeatCell,
  storeSpans,
} from "./selection";
export { addSquares, pickUnsquared, SQUARED_PLACES, Squares } from "./squares";
export { KEEP_FIRST, KEEP_GREATEST, KEEP_LAST, KEEP_LEAST } from "./table-put";
export { setDoubleCells, writeDouble } from "./double-text";
export { COUNT_CELL, JobRows, MAX_CELL, MEAN_CELL, MIN_CELL, packJobRows, SUM_CELL } from "./job-rows";
export { TALLY_MARK, TYPED_KEY } from "./job-rows";
export { scanJson, scanJsonCells } from "./json";
export { compactJson, firstJsonElement, frameJson } from "./json-framing";
export { AFTER_ARRAY, CUT_OFF, NO_COMMA, NO_VALUE, OPEN_STRING } from "./json-framing";
export { classifyJsonCells, JSON_COPIED, JSON_FALSE, JSON_MISSING, JSON_NULL, JSON_NUMBER } from "./json-kinds";
export { areJsonObjects, JSON_OBJECT, JSON_STRING, JSON_TRUE, maskJsonNumbers } from "./json-kinds";
export { hashJsonKeys } from "./json-keys";
export { listParsedRecords, startNotingParsed } from "./json-parsed";
export { MAX_NESTING } from "./json-parser";
export { Edge, Path } from "./json-paths";
export { DELIMITED, DESCENDING, hadoopHash, joinColumns, KeyPiece, splitColumns, splitKey } from "./keys";
export { afterTerminator, countLines, countPlainLines, frameLines, joinLines, shortenCells } from "./lines";
export {
  ELEMENT_BYTES,
  listMatches,
  Matches,
  POSITION_BYTES,
  isRow,
  takeEntries,
  takeMatches,
  writePositions,
} from "./join";
export { addPairs, findPairs } from "./unique-table";
export { packRows, unpackRows } from "./lookup";
export { Chunk, ChunkList, Scatter, scatterEntries } from "./scatter";
export { blankMarkers } from "./markers";
export { cutDockerLines, HAS_CODES, HAS_OTHERS } from "./docker";
export { AppLines, cutAppLines } from "./app-line";
export { messagesAsWritten, plainHeads } from "./log-typography";
export { addWord, CLOCK_WORD, LEVEL_SIGN, LEVEL_WORD, RARE_LEVEL_WORD } from "./log-words";
export { spellLevels, WORD_TABLE_BYTES } from "./log-words";
export { endOfFields, findMessageField, isKey } from "./message-fields";
export { fillLacking, scanMessages, WantedKey } from "./message-search";
export { CRI_WRAPPER, DOCKER_WRAPPER, dropLineEnds, GOES_ON, hasLoneReturn, joinPieces, markPieces } from "./pieces";
export { feedRun, MAX_FAN_IN, mergePairs, NO_RUN, startMerge } from "./merge";
export { keepTexts, KEPT_BYTES, keptLength, pickLongTexts } from "./kept-text";
export { LONG_LENGTH_BYTES } from "./lengths";
export { LIST_BYTES, listNumbers, measureList, narrowSurvey } from "./number-lists";
export { FEW_NUMBERS, OpenList, selectAmongFew, Survey, surveyNumbers } from "./number-lists";
export { findRecentKeys, noteRecentKeys, RECENT_KEYS_BYTES } from "./recent-keys";
export { orderNumbers, setOrderedText, parseDoubles } from "./number";
export { FITS_COMMA, FITS_POINT, keepFirstOfEachKind, marksOfCell, PLAIN_POINT_SEEN } from "./number-marks";
export { AMBIGUOUS, Notation, OTHER_MARK, Unit, writePlainNumbers } from "./plain-numbers";
export { addHashes, firstDescent } from "./order-check";
export { OUTCOME, Outcome } from "./outcome";
export { countValues, cutNextCells, dropDashes, haveMoreCells, indexRows, RowCursor } from "./parquet-cells";
export { listDistinct } from "./parquet-dictionary";
export { HAS_BOOLEAN, HAS_CLOCK_TIME, HAS_DASH, HAS_DATE, HAS_EXPONENT, HAS_INSTANT } from "./parquet-kinds";
export { HAS_NUMBER, HAS_TEXT, HAS_WIDE_VALUE } from "./parquet-kinds";
export { PACKED_GROUP, writeRuns } from "./parquet-runs";
export { CellSurvey, surveyCells, writeByteArrays, writeIntegers } from "./parquet-values";
export { MATCH_ALL, MATCH_ANY, MATCH_CAPTURED, MATCH_END, MATCH_LABELLED, MATCH_NOT } from "./pattern";
export { markFitting, MATCH_RANGES, MATCH_REPEATED, MATCH_RUN, PatternNode } from "./pattern";
export { LONG_CELL_BYTES, packQuotedCells } from "./quoted-cells";
export { splitOrigins, splitPorts, splitRequests, splitUrls } from "./requests";
export { matchCells, Regex, UNDECIDED } from "./regex";
export { REGEX_ACCEPT, REGEX_BEFORE, REGEX_BOUNDARY, REGEX_CHOICE, REGEX_CLOSE, REGEX_END } from "./regex-steps";
export { REGEX_GREEDY, REGEX_LAZY, REGEX_LINE_END, REGEX_LINE_START, REGEX_NO_BOUNDARY } from "./regex-steps";
export { REGEX_NOT_BEFORE, REGEX_OPEN, REGEX_RUN, REGEX_START, REGEX_TEXT, RegexGuard, RegexStep } from "./regex-steps";
export { splitRequests, splitUrls } from "./requests";
export { ACCEPTS_EMPTY, ACCEPTS_EQUAL, ACCEPTS_GREATER, ACCEPTS_LESS } from "./rows";
export { allFilled, allKept, compactColumn, compareCells, dropUnmet, hasField } from "./rows";
export { BAD, BATCH_ROWS, DROP, KEEP, RECORDS, UNWANTED, VERDICTS } from "./rows";
export { checksum, countKeys, firstOfEachKey, packLines, packPairs } from "./run";
export { LONG_HEADER_BYTES, SAME_KEY, SHARED_ROUNDING } from "./run";
export { borrowScratch, keepScratch, resetScratch } from "./scratch";
export { frameHits, keepHits, Needle } from "./search";
export { maskValues, MAX_SHAPED_BYTES } from "./shapes";
export { BY_PREFIX, BY_WHOLE_KEY, HASH_THE_REST, PARTITION_PREFIX_BYTES } from "./sort";
export { Entry, listEntries, listPairs, Sort, startSort } from "./sort";
export { appendPairs, Record as TableRecord, RECORD_ALIGNMENT, Table } from "./table";
export { BUCKET_BITS, moveSlots, SLOT_BYTES } from "./table-index";
export { putPairs } from "./table-put";
export { nameEvenBuckets, setTimeName } from "./time-name";
export { addFractions, ORDERED_TIME_BYTES, orderTimes, parseTimes } from "./time";
export { TimeReading, USUAL_NUMBERS, USUAL_STAMPS } from "./time";
export { STEP_BLANKS, STEP_BYTE, STEP_EPOCH, STEP_FRACTION, STEP_HALF, STEP_MONTH_NAME } from "./time-layout";
export { STEP_NUMBER, STEP_SERIAL_DAY, STEP_SHORT_YEAR, STEP_WEEKDAY, STEP_ZONE, TimeStep } from "./time-layout";
export { MILLISECONDS, SECONDS } from "./time-number";
export { DATE_OR_EPOCH, EARLY_EPOCH, NO_SUCH_TIME, NOT_IN_THAT_YEAR, UNCLEAR_ZONE } from "./time-parts";
export { forgetYearlessAges, greatestYearlessAge, leastYearlessAge, setMissingYear, TimeParts } from "./time-parts";
export { scanTemplates, Template } from "./template";
export { NO_BYTE, PICTURE_BYTES, TemplateStep } from "./template-step";
export { dropCodes } from "./terminal-codes";
export { judgeArrays, listElements, numberElements, spliceElements, storeElements, Unnesting } from "./unnest";
export { gatherTexts } from "./utf8";
export { foldAscii, foldRaw, foldUnicode, listWords } from "./words";

export const HEAP_BASE: usize = __heap_base;

export {
  cutPairs,
  foldHashes,
  hashAsJavaStrings,
  keyRanges,
  KeySpec,
  packJoined,
  unwrapPairs,
  writeLengths,
  writePartitions,
} from "./streaming";

export { foldLongs, LONG_STATE_BYTES, LONG_STATE_MARK, LongValue, separateLongs } from "./long-values";
