// A streaming job as its tasks see it. All is plain data.
import type { KeySpec } from "./key-specs.ts";

/** How a pair becomes a line: one side of it alone, or both around a separator. */
export type Joining = "key" | "value" | { separator: string };

/** How a line becomes a pair: the key ends at separator number `keyFields`. With 0, all of the line is the key. */
export interface Cutting {
  separator: string;
  keyFields: number;
}

export interface Command {
  role: "mapper" | "combiner" | "reducer";
  /** As the user wrote it. */
  text: string;
  /** An absolute path. */
  program: string;
  args: string[];
  stdin: Joining;
  stdout: Cutting;
  mayStopReading: boolean;
}

export interface KeyFields {
  separator: string;
  specs: KeySpec[];
}

/** The hash that gives a key's partition: that of Hadoop's Text or LongWritable, of a Java String, or of key fields. */
export type Partitioning = "text" | "long" | "string" | KeyFields;

export interface StreamingSpec {
  /** How an input line becomes a pair. Left out, the key is the line's offset and the value is the line. */
  input?: Cutting;
  /** Left out, pairs pass unchanged. */
  mapper?: Command;
  combiner?: Command;
  reducer?: Command | "aggregate";
  partitioning: Partitioning;
  /** Left out, keys are in byte order. */
  order?: KeyFields;
  output: Joining;
  exitMatters: boolean;
  reporterPrefix: string;
  /** The folder of the shipped files, if there are any. */
  shipped?: string;
  /** The folder that stands in for HDFS, if the job has input there. */
  hdfsRoot?: string;
  /** Such as `local123_0001`. */
  jobId: string;
  /** The job's settings as variables, and those of `-cmdenv`. */
  settingVariables: Record<string, string>;
  commandVariables: Record<string, string>;
}
