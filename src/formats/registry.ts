// Every format that a step can read, with all that the rest of the code may know about it. `scanners.ts` pairs each
// entry with the code that reads it. The two are apart because the coordinator plans a job without loading the kernels.
import { APP_LINE, COMPOSE_LINE, CRI_LINE, DOCKER_LINE, SYSLOG_LINE } from "./messages/typical-lines.ts";

export interface Format {
  /** `--format` does not offer it: another option implies it, or only mapfold writes it. */
  unlisted?: true;
  /** The file name endings that mean this format. */
  endings?: readonly string[];
  /** Matches a typical line, for format detection. A line counts for the first entry that it matches. */
  looksLike?: RegExp;
  /** Matches one of the lines that begin with # at the top of an input, and settles the format. */
  declaredBy?: RegExp;
  /** A named log: its records have a `time`, and the file of its name in `named/` has its layout and samples. */
  isLog?: true;
  /** Lines that don't match `looksLike` belong to the record before, so they don't count against the format. */
  hasLongRecords?: true;
  /** Its records have a `message`, in which the fields that they lack are looked for. */
  hasMessage?: true;
  /** The bytes near a split's start can't show for sure how its records are read. */
  hasUnsureStarts?: true;
  /** A valid line may stop in or before its last quoted fields. */
  hasOptionalFields?: true;
  /** It has no field with a name, or none but `key` and `value`. */
  isUnstructured?: true;
  /** Its records are rows of cells under a header. They end at line breaks, which a quoted cell may hold too. */
  isTable?: true;
  /** Its records end where their syntax says, and line breaks mean nothing. */
  ignoresLines?: true;
  takesSeparator?: true;
  /** Each record has its own fields, so any name may be asked for. */
  hasOpenFields?: true;
  /** Those of its own fields that the message supplies where a line lacks them. A whole record must scan for them. */
  suppliedFields?: readonly string[];
  /** A value is a number or a string, as its quotes show. */
  hasJsonValues?: true;
  /** Reading it runs JavaScript for each record, which is much slower than a kernel. */
  runsJavaScript?: true;
  /** An earlier step wrote it. Its records are not the user's, so they have no size limit and no place to report. */
  isIntermediate?: true;
}

const WITH_MESSAGE = { isLog: true, hasMessage: true, hasOpenFields: true } as const;

const REGISTRY = {
  lines: { isUnstructured: true },
  kv: { isUnstructured: true, takesSeparator: true },
  csv: { endings: ["csv"], isTable: true, takesSeparator: true },
  tsv: { endings: ["tsv"], isTable: true, takesSeparator: true },
  words: { isUnstructured: true, hasOpenFields: true },
  docker: { ...WITH_MESSAGE, hasUnsureStarts: true, looksLike: DOCKER_LINE },
  jsonl: { hasOpenFields: true, hasJsonValues: true, endings: ["jsonl", "ndjson"], looksLike: /^\s*\{\s*["}]/ },
  json: { hasOpenFields: true, hasJsonValues: true, endings: ["json"], ignoresLines: true, hasUnsureStarts: true },
  cri: { ...WITH_MESSAGE, hasUnsureStarts: true, looksLike: CRI_LINE },
  compose: { ...WITH_MESSAGE, suppliedFields: ["time"], looksLike: COMPOSE_LINE },
  access: {
    isLog: true,
    hasOptionalFields: true,
    looksLike: /^ *(?:\S+, +)*(?:\S+ +){3,6}\[\d\d\/\w{3}\/\d{4}:[^\]]*\] +"/,
  },
  alb: {
    isLog: true,
    hasOptionalFields: true,
    looksLike: /^(?:\w+ )?\d{4}-\d\d-\d\dT[\d:.]+Z \S+ \S+:\d+ \S+ (?:[\d.-]+ ){7}"/,
  },
  s3: { isLog: true, looksLike: /^\S+ \S+ \[\d\d\/\w{3}\/\d{4}:[^\]]*\] \S+ \S+ \S+ [A-Z\d]+\.\S+ / },
  haproxy: {
    isLog: true,
    looksLike:
      /^(?:\S+ +){0,9}?(?:\S+:\d+ \[\d\d\/\w{3}\/\d{4}:[\d:.]+\] \S+(?: \S+\/\S+ -?\d+\/|\/\S+: )|haproxy\[\d+\]: (?:Proxy|Server|Stopping|backend) )/,
  },
  w3c: {
    isLog: true,
    hasOpenFields: true,
    hasUnsureStarts: true,
    declaredBy: /^#Fields:(?=[^,;|]*$).*\s(?:date(?:-local)?\s+time|(?:cs?|sc?)[-(])/,
  },
  zeek: {
    isLog: true,
    hasOpenFields: true,
    hasUnsureStarts: true,
    declaredBy: /^#separator \\x[\da-f]{2} *$|^#types\ttime\t/,
  },
  syslog: { ...WITH_MESSAGE, suppliedFields: ["facility", "level"], hasLongRecords: true, looksLike: SYSLOG_LINE },
  app: { ...WITH_MESSAGE, suppliedFields: ["time", "level"], hasLongRecords: true, looksLike: APP_LINE },
  logfmt: { hasOpenFields: true, looksLike: /^\s*[\w.@/-]+=(?:"(?:[^"\\]|\\.)*"|[^\s"]*)(?:\s|$)/ },
  regex: { unlisted: true, runsJavaScript: true },
  /** Only for a job's own code: each input is one record. See `input/whole-files.ts`. */
  file: { unlisted: true, ignoresLines: true },
  /** Between two steps: cells between tabs with backslash escapes, no header, any bytes. The fields are 1, 2, … */
  handover: { unlisted: true, isIntermediate: true },
} as const satisfies Record<string, Format>;

export type FormatId = keyof typeof REGISTRY;
/** The formats that users can name. */
export type FormatName = { [Id in FormatId]: (typeof REGISTRY)[Id] extends { unlisted: true } ? never : Id }[FormatId];

export const FORMATS: Readonly<Record<FormatId, Format>> = REGISTRY;
export const FORMAT_NAMES = Object.keys(FORMATS).filter((id) => !FORMATS[id as FormatId].unlisted) as FormatName[];
