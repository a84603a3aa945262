// What a task asks of a reader, and what it hears back.
import type { Heartbeat } from "../core/heartbeat.ts";
import type { Counters } from "../core/stats.ts";
import type { Rows } from "../formats/rows.ts";
import type { Header, Wanted } from "../formats/scanner.ts";
import type { InputFormats } from "../formats/spec.ts";
import type { Input } from "./input.ts";
import type { ReadLog } from "./read-log.ts";

/** `line` counts from the input's top, or if `relative` from the first record that was read. */
export interface BadRecord {
  reason: string;
  text: string;
  line: number;
  relative: boolean;
  /** Nothing after it can be read, so it fails the job even if bad records are left out. */
  isFatal?: boolean;
}

export interface ReaderOptions {
  formats: InputFormats;
  wanted: Wanted;
  /** Fields that get a column too, although the job takes whole records and has not named them. */
  alsoScanned?: readonly string[];
  /** What must be UTF-8: the named fields, whole records, or nothing. */
  text: "fields" | "records" | "none";
  maxRecordBytes: number;
  counters: Counters;
  heartbeat: Heartbeat;
  /** Bad records are left out, so it is worth counting lines all along. */
  tolerant: boolean;
  /** Lines are wanted even if no record is bad. */
  countsLines?: boolean;
  /** Only if the result may be cached. */
  log?: ReadLog;
  /** Is asked before a batch is cut into fields or checked. A batch that it has no use for is passed over. */
  hasUseFor?(rows: Rows): boolean;
  /** Called in input order. */
  onBad(bad: BadRecord): void;
  /** Called for a live file's half-written last line, which is left out. Without it, no file counts as live. */
  onUnfinished?(line: BadRecord): void;
  /** Called with an input's header, and with any later remark on that input. */
  onHeader?(header: Pick<Header, "row" | "notice">, input: Input): void;
}
