import { BadRecordError, InputError, JobCodeError } from "../../core/errors.ts";
import { totalBytes } from "../../core/sum.ts";
import { RECORDS } from "../../formats/rows.ts";
import { areIntermediate } from "../../formats/spec.ts";
import type { Split } from "../../input/input.ts";
import type { RecordReader } from "../../input/reader.ts";
import { cellBytes, cellLength } from "../../kernels/columns.ts";
import { claimSplit, endSetup } from "./claim.ts";
import { FieldWatch } from "./field-watch.ts";
import { MapContext } from "./map-context.ts";
import type { Mapper, Program } from "./program.ts";
import {
  type Attempt,
  type Failed,
  failedBy,
  type MapResult,
  type MapTask,
  type Place,
  type RecordPosition,
} from "./task.ts";

const PLACE_TEXT_BYTES = 1000;

export function placeOfRow(reader: RecordReader, row: number): Place {
  const text = cellBytes(reader.rows.quoted, row).toString("utf8", 0, PLACE_TEXT_BYTES);
  return { file: reader.rows.file, text, ...reader.placeOf(reader.rows.startOf(row)) };
}

function placeOfCurrentRow({ reader, currentRow = -1 }: Mapper): Place | undefined {
  return currentRow < 0 ? undefined : placeOfRow(reader, currentRow);
}

/** The records before `offset` come in batches as usual, and each later one alone. */
async function nextRecordFrom(reader: RecordReader, split: Split, offset: number): Promise<boolean> {
  reader.endBatch();
  for (let tried; reader.position !== tried && reader.position <= split.end;) {
    tried = reader.position;
    if (await reader.next(Math.min(split.end, Math.max(tried, offset - 1)))) return true;
  }
  return false;
}

function nextBatch(reader: RecordReader, split: Split, singlyFrom: RecordPosition | undefined): Promise<boolean> {
  if (singlyFrom?.inputIndex !== split.input.index) return reader.next(split.end);
  return nextRecordFrom(reader, split, singlyFrom.offset);
}

/** Claims the later splits that lie within the batch's last record. A thief would find nothing to do in them. */
function claimBatch({ splits, claim }: MapTask, index: number, { rows }: RecordReader): void {
  const end = rows.offsetOf(rows.count - 1) + cellLength(RECORDS, rows.count - 1);
  const { input } = splits[index];
  while (splits[++index]?.input.index === input.index && splits[index].end <= end && claimSplit(claim, index));
}

/** The hot loop stands apart, or V8 would compile all of `runMapTask` again for each task. */
async function mapSplit(task: MapTask, index: number, mapper: Mapper, fields: FieldWatch): Promise<void> {
  const [{ reader }, split] = [mapper, task.splits[index]];
  while (!mapper.isSatisfied && (await nextBatch(reader, split, task.singlyFrom))) {
    if (task.step.slowRecords) claimBatch(task, index, reader);
    fields.look(reader);
    await mapper.map();
  }
}

export async function runMapTask(task: MapTask, attempt: Attempt, program: Program): Promise<MapResult | Failed> {
  const context = new MapContext(task, attempt);
  if (task.cacheSecret)
    context.log = new (await import("../../input/read-log.ts")).ReadLog(task.cacheSecret, task.step.light === true);
  const mapper = program.createMapper(context);
  const { reader } = mapper;
  const fields = new FieldWatch([...(task.step.requiredFields ?? []), ...(task.step.expectedFields ?? [])]);
  let startedAt: number | undefined;
  let startState: string | undefined;
  let setupMs = 0;
  try {
    for (let index = 0; !mapper.isSatisfied && claimSplit(task.claim, index); index++) {
      const split = task.splits[index];
      // A later split of the open input begins where the reader is.
      if (reader.input?.index !== split.input.index)
        await reader.open(split, index === 0 ? task.knownStart : undefined);
      if (index === 0) {
        startedAt = reader.position;
        if (task.startState !== undefined) reader.scanner.state?.set(task.startState);
        startState = reader.scanner.state?.get();
        const startMs = performance.now();
        await mapper.start?.();
        setupMs = performance.now() - startMs;
        endSetup(task.claim, setupMs);
      }
      await mapSplit(task, index, mapper, fields);
    }
    await reader.close();
    await mapper.finish();
  } catch (error) {
    const place =
      context.fatalPlace ??
      (error instanceof JobCodeError && !areIntermediate(task.step.formats) ? placeOfCurrentRow(mapper) : undefined);
    const isOfBatch = error instanceof BadRecordError && !place;
    const batchAt = isOfBatch ? { inputIndex: reader.input!.index, offset: reader.position } : undefined;
    // An input that has changed under the task is the cause of whatever else went wrong.
    const change = await reader.close().catch((closing) => closing);
    if (change instanceof InputError) return failedBy(change);
    return { ...failedBy(error), place, batchAt, startedAt, startState, startsInHole: reader.startsInHole };
  } finally {
    context.close();
  }

  const { runs, partitionBytes, cutSamples } = context.runWriter;
  for (const sample of program.groupBytes ? cutSamples : []) {
    sample.key = sample.key.slice(0, program.groupBytes!(Buffer.from(sample.key, "latin1")));
  }
  if (fields.areTopsWanted) context.log?.traits.add("isAmongFirst");
  context.counters.spills = runs.length;
  context.counters.spilledBytes = totalBytes(runs);
  return {
    ...context.finish(),
    runs,
    partitionBytes,
    cutSamples,
    startedAt: startedAt!,
    endedAt: reader.position,
    startState,
    endState: reader.scanner.state?.get(),
    limitAt: mapper.limitAt,
    summary: mapper.summary,
    setupMs,
    lines: reader.lines,
    dictionary: context.dictionary,
    headers: context.headers,
    tallies: reader.rows.tallies,
    rejects: context.rejects,
    rejectsPath: context.flushRejects(),
    metFields: fields.met,
    soughtValues: context.soughtValues,
    soughtArrays: reader.rows.soughtArrays,
    seenFields: [...fields.seen],
    topFields: [...fields.atTop],
    basis: context.log?.finish(),
  };
}
