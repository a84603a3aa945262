// The type of the record that `map` gets, as it follows from a job's `format` and `fields`.

/** A missing text is empty, a missing number or time is NaN. A time is epoch milliseconds. */
export interface FieldTypes {
  text: string;
  number: number;
  bigint: bigint | undefined;
  time: number;
}
export type Fields = Record<string, keyof FieldTypes>;

type AccessField =
  | "ip"
  | "user"
  | "time"
  | "request"
  | "method"
  | "url"
  | "path"
  | "query"
  | "protocol"
  | "status"
  | "bytes"
  | "referer"
  | "agent"
  | "host";

/** A log's own fields, and whatever its message has as JSON or as pairs. */
type WithMessage<Field extends string> = Record<Field | "message", string> & Record<string, any>;

interface WholeRecords {
  lines: string;
  file: { name: string; bytes: Buffer };
  kv: { key: string; value: string };
  access: Record<AccessField, string> & Record<string, string>;
  jsonl: any;
  app: WithMessage<"time" | "level">;
  syslog: WithMessage<"time" | "host" | "app" | "pid"> & { facility?: string; level?: string };
  cri: WithMessage<"time" | "stream">;
  docker: WithMessage<"time" | "stream">;
  compose: WithMessage<"container"> & { time?: string };
}

/** What `map` gets for a format and its named fields. */
export type RecordOf<F, S extends Fields | undefined> = S extends Fields
  ? { -readonly [Name in keyof S]: FieldTypes[S[Name]] }
  : F extends keyof WholeRecords
    ? WholeRecords[F]
    : Record<string, string>;

/** The same for one of a job's named inputs. */
export type RecordOfInput<Input> = RecordOf<
  Input extends { format: infer F } ? F : Input extends { regex: string } | { logFormat: string } ? "regex" : "lines",
  Input extends { fields: infer S extends Fields } ? S : undefined
>;
