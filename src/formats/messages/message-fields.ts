// Looks for fields in log messages: in a JSON object, in key=value pairs, or in the head of a further log line.
import { cellEnd, cellLength, cellStart, cellText, copyColumn } from "../../kernels/columns.ts";
import { type Column, Span, WantedKey } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocate, allocateBytes, allocateColumn } from "../../kernels/memory.ts";
import { allocateStructs } from "../../kernels/structs.ts";
import { jsonCellReader } from "../json-paths.ts";
import { fromJson } from "../jsonl.ts";
import { type Rows, UNWANTED } from "../rows.ts";
import { clearColumns } from "../scanner.ts";
import { TIME_FIELDS } from "../spec.ts";
import { appLineCutter } from "./app-lines.ts";
import { withPlainHeads } from "./typography.ts";

/** `message.x` is the message's `x`, also where the format has an `x` of its own. */
const PREFIX = /^message\.(?=.)/;

function parsedObject(text: string): object | undefined {
  try {
    return fromJson(text) as object;
  } catch {
    return undefined;
  }
}

export class MessageFields {
  readonly #messages: Column;
  readonly #pair: Column = allocate(2 * Span.size);
  /** The columns of the stamp and the level that a message begins with, if it may be a log line itself. */
  readonly #head = new Map<string, Column>();
  readonly #cutHead: ((count: number) => void) | undefined;
  readonly #lines = allocateColumn();

  constructor(rows: Rows, messages: Column, mayBeLogLines: boolean) {
    this.#messages = messages;
    if (!mayBeLogLines) return;
    const [times, levels] = [allocateColumn(), allocateColumn()];
    this.#head.set("time", times).set("level", levels);
    const { cut } = appLineCutter(times, levels, UNWANTED);
    this.#cutHead = withPlainHeads((count) => cut(this.#lines, count), rows, this.#lines);
  }

  #cutHeads(firstRow: number, count: number): void {
    copyColumn(this.#lines, this.#messages + firstRow * Span.size, count);
    this.#cutHead?.(count);
  }

  /** Returns a function that fills the cells that these fields lack. A head comes first, then JSON, then pairs. */
  finder(fields: ReadonlyMap<string, Column>): (count: number) => void {
    const sought = [...fields].flatMap(([field, column]) =>
      (field === "time" ? TIME_FIELDS : [field.replace(PREFIX, "")]).map((name) => ({ name, column })),
    );
    const names = [...new Set(sought.map(({ name }) => name))];
    const [fromPairs, fromObjects] = [names.map(allocateColumn), names.map(allocateColumn)];
    const keys = names
      .map(allocateBytes)
      .map(([name, length], index) => ({ name, length, column: fromPairs[index] }))
      .filter(({ name, length }) => kernel.isKey(name, length));
    const [wantedKeys, objects] = [allocateStructs(WantedKey, keys), allocateColumn()];
    const found = [...fromPairs, objects];
    const readObjects = jsonCellReader(names, fromObjects);
    const readsHead = names.some((name) => this.#head.has(name));
    const fills = sought.flatMap(({ name, column }) =>
      [this.#head.get(name), fromObjects[names.indexOf(name)], fromPairs[names.indexOf(name)]].flatMap((source) =>
        source ? { column, source } : [],
      ),
    );
    return (count) => {
      if (readsHead) this.#cutHeads(0, count);
      clearColumns(found, count);
      kernel.scanMessages(this.#messages, count, wantedKeys, keys.length, objects);
      readObjects(objects, count);
      for (const { column, source } of fills) kernel.fillLacking(column, source, count);
    };
  }

  /** All the fields of one message. */
  of(row: number): Record<string, unknown> {
    const [pair, start] = [this.#pair, cellStart(this.#messages, row)];
    const end = kernel.endOfFields(start, cellEnd(this.#messages, row));
    const pairs: [string, string][] = [];
    let object: object | undefined;
    for (let at = start; at < end && (at = kernel.findMessageField(at, end, pair)) !== 0;) {
      if (cellLength(pair, 0) > 0) pairs.push([cellText(pair, 0), cellText(pair, 1)]);
      else object = parsedObject(cellText(pair, 1));
    }
    const fields: Record<string, unknown> = { ...Object.fromEntries(pairs), ...object };
    this.#cutHeads(row, 1);
    for (const [name, column] of this.#head) if (cellStart(column, 0) !== 0) fields[name] = cellText(column, 0);
    return fields;
  }
}
