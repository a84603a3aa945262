// Evaluates `=` and `in`.
import { excerpt } from "../core/wording.ts";
import { MAX_OTHER_VALUES } from "../engine/task/task.ts";
import { orderedNumberOf } from "../formats/numbers.ts";
import { clearVerdicts, type Rows } from "../formats/rows.ts";
import { cellBytes, cellLength, cellText, setCell } from "../kernels/columns.ts";
import { ACCEPTS_EMPTY, ACCEPTS_EQUAL, type Address, type Column, Network } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocate, allocateBytes, allocateColumn } from "../kernels/memory.ts";
import { type Equality, networkOf } from "./condition.ts";
import { allocateMask, joinMasks, markFilled } from "./masks.ts";
import type { Scope } from "./scope.ts";
import { cached } from "./value-cache.ts";

/** A longer list is looked up in a set, not compared item by item. */
const MAX_COMPARED_VALUES = 8;
/** So many rows of a task are looked at for examples. */
const EXAMPLE_ROWS = 2048;
const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

/** Sets the mask for each cell that it accepts, and leaves the other rows alone. */
type Marker = () => void;

function markValues(rows: Rows, column: Column, values: Buffer[], met: Address): Marker {
  const found = allocateMask();
  if (values.length <= MAX_COMPARED_VALUES) {
    const spans = values.map(allocateBytes);
    return () => {
      for (const [start, length] of spans) {
        kernel.compareCells(column, rows.count, start, length, ACCEPTS_EQUAL | ACCEPTS_EMPTY, found);
        joinMasks("or", met, found, rows.count);
      }
    };
  }
  const known = new Set(values.map((value) => value.toString("latin1")));
  const answers = allocateColumn();
  const lookUp = cached([column], [answers], ([cells], [results], count) => {
    for (let row = 0; row < count; row++)
      setCell(results, row, found, Number(known.has(cellBytes(cells, row).toString("latin1"))));
  });
  return () => {
    lookUp(rows.count);
    markFilled(found, answers, rows.count);
    joinMasks("or", met, found, rows.count);
  };
}

/** Where a cell is known to be a number, its spelling does not matter: 200 equals 200.0. */
function markNumbers({ rows, numberFields }: Scope, field: string, numbers: Buffer[], met: Address): Marker {
  const [column, jsonNumbers, ordered] = [rows.field(field), allocateColumn(), allocateColumn()];
  const mark = markValues(rows, ordered, numbers, met);
  const [areAllNumbers, isJson] = [numberFields.includes(field), rows.jsonTest(field)];
  return () => {
    if (!areAllNumbers && !isJson()) return;
    if (!areAllNumbers) kernel.maskJsonNumbers(jsonNumbers, column, rows.count);
    kernel.orderNumbers(areAllNumbers ? column : jsonNumbers, rows.count, ordered, false);
    // A number that is too large to be read is only unequal.
    clearVerdicts();
    mark();
  };
}

function markNetworks(rows: Rows, column: Column, networks: { address: string; bits: number }[], met: Address): Marker {
  const start = allocate(networks.length * Network.size);
  networks.forEach(({ address, bits }, index) =>
    kernel.setNetwork(start + index * Network.size, ...allocateBytes(address), bits),
  );
  return () => kernel.markNetworks(column, rows.count, start, networks.length, met);
}

/** Notes whether any row has the value, and until then what they have instead. */
function watchValue({ rows, watch }: Scope, { field, values }: Equality, met: Address): Marker {
  const value = values.map(({ text }) => text).join();
  const advice = networkOf(values[0])
    ? `For a network write '${field} in ${value}'.`
    : `For several values write '${field} in a,b', and for a pattern '${field}~REGEX'.`;
  const sought = watch!(field, value, advice);
  const column = rows.field(field);
  let looked = 0;
  return () => {
    if ((sought.isFound ||= bytes.subarray(met, met + rows.count).includes(1))) return;
    for (
      let row = 0;
      row < rows.count && looked < EXAMPLE_ROWS && sought.others.size < MAX_OTHER_VALUES;
      row++, looked++
    )
      if (cellLength(column, row) > 0) sought.others.add(excerpt(cellText(column, row)));
  };
}

export function equalityTest(equality: Equality, scope: Scope, met: Address): () => void {
  const { field, values, isList } = equality;
  const { rows } = scope;
  const column = rows.field(field);
  const networks = isList ? values.flatMap((value) => networkOf(value) ?? []) : [];
  const numbers = values.flatMap(
    ({ text, isBare }) => (isBare && JSON_NUMBER.test(text) && orderedNumberOf(text)) || [],
  );
  const texts = values.map(({ text }) => Buffer.from(text));
  const markers = [markValues(rows, column, texts, met)];
  if (numbers.length > 0) markers.push(markNumbers(scope, field, numbers, met));
  if (networks.length > 0) markers.push(markNetworks(rows, column, networks, met));
  if (scope.watch && networks.length === 0 && values[0].text !== "") markers.push(watchValue(scope, equality, met));
  return () => {
    kernel.clearBytes(met, rows.count);
    for (const mark of markers) mark();
  };
}
