// Makes an output file of the fragments that tasks have stored. It runs on an executor or in the coordinator.
import { zeroCounters } from "../core/stats.ts";
import { PartWriter } from "../engine/coordinator/part-writer.ts";
import type { Step } from "../engine/task/step.ts";
import { PART } from "../engine/task/task.ts";
import { hasHeader, OUTPUT_FORMATS, type OutputForm } from "../output/formats.ts";
import type { Sink } from "../output/sink.ts";
import { type HadoopFiles, PIECE_BYTES, type StoredFile } from "./hadoop-files.ts";
import type { StoredFragment } from "./work.ts";

/** What one step puts in a file. Only a named output can have several. */
export interface Section {
  step: Step;
  form: OutputForm;
  inputHeader?: string;
  fragments: StoredFragment[];
}

export async function writeSections(files: HadoopFiles, sections: Section[], write: Sink["write"]): Promise<void> {
  const buffer = new SharedArrayBuffer(PIECE_BYTES);
  const place = { write, end: async () => {} };
  for (const { step, form, inputHeader, fragments } of sections) {
    const writer = new PartWriter({ ...step, reducers: 0 }, { ...form, place }, undefined, zeroCounters());
    writer.inputHeader = inputHeader;
    for (const fragment of fragments) {
      for await (const chunk of files.chunks(fragment)) {
        const bytes = chunk.length;
        Buffer.from(buffer).fill(chunk, 0, bytes);
        const piece = { bufferedBytes: bytes, bytes, columns: fragment.columns };
        await writer.append("m", 0, { fragments: new Map([[PART, piece]]) }, buffer);
      }
    }
    await writer.finish();
  }
}

export function storeSections(files: HadoopFiles, sections: Section[], folder: string): Promise<StoredFile> {
  return files.store(folder, (write) => writeSections(files, sections, write));
}

/** The fragment that is the whole file as it stands, if there is one. */
export function soleFragment([{ form, inputHeader, fragments }, ...others]: Section[]): StoredFile | undefined {
  const isBare = !OUTPUT_FORMATS[form.format].isAligned && !hasHeader(form) && !form.compress;
  return isBare && inputHeader === undefined && fragments.length === 1 && others.length === 0
    ? fragments[0]
    : undefined;
}
