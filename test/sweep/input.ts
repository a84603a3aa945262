import type { Format, InputSpec, JobSpec, Row } from "./spec.ts";

/** One record of an input file. `record` is what `map` gets, unless the format refuses it. */
export interface Placed {
  file: string;
  line: number;
  offset: number;
  text: string;
  record: unknown;
  /** The named input that has it. */
  input?: string;
}

function written(format: JobSpec["format"], { key, value, note, fault, ...row }: Row): [string, unknown] {
  const times = fault === "format" ? "many" : fault === "job" ? -1 : row.times;
  const record = fault === "format" ? undefined : { key, value, times };
  if (format === "jsonl") return [JSON.stringify({ key, note, value, times }), record];
  if (format === "csv") return [`${key},${value},${times},"${note.replaceAll('"', '""')}"`, record];
  const line = `${key} ${value} ${times} ${note.replace("\n", " ")}`;
  return [line, line];
}

export function writeInput(file: string, format: JobSpec["format"], { rows, newline, endsInNewline }: InputSpec) {
  const pieces = format === "csv" ? [`key,value,times,note${newline}`] : [];
  let offset = pieces.join().length;
  let line = 1 + pieces.length;
  const records = rows.map((row, index): Placed => {
    const [text, record] = written(format, row);
    const placed = { file, line, offset, text, record };
    pieces.push(index < rows.length - 1 || endsInNewline ? text + newline : text);
    offset += Buffer.byteLength(text + newline);
    line += text.split("\n").length;
    return placed;
  });
  return { content: pieces.join(""), records };
}

/** The named input, if the job has any, that gets the file with this number, and the format that it must have. */
export function readerOf({ format, inputFormats }: JobSpec, file: number): { input?: string; format: Format } {
  if (!inputFormats) return { format };
  const index = inputFormats.length - 1 - (file % inputFormats.length);
  return { input: `in${index}`, format: inputFormats[index] };
}
