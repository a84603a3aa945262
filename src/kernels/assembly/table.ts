// Where a map task collects pairs: a heap of records in order of arrival, and optionally a hash index over it
// (`table-index.ts`). Without the index it is a plain sort buffer.
//
//   record   key length u32, value length u32, key, value (aggregate states, then other bytes), padding to 4
//
// The caller sees to it that the heap has room for a batch.
import { copy, Span, spanAt } from "./bytes";

@unmanaged
export class Table {
  heap: usize;
  top: usize;
  recordCount: u32;
  index: usize;
  /** The index has 2^indexBits slots. 0 turns it off. */
  indexBits: u32;
}

@unmanaged
export class Record {
  keyLength: u32;
  valueLength: u32;

  @inline get key(): usize {
    return changetype<usize>(this) + offsetof<Record>();
  }

  @inline get value(): usize {
    return this.key + this.keyLength;
  }

  @inline get end(): usize {
    return padded(this.value + this.valueLength);
  }
}

/** Records begin at multiples of this. */
export const RECORD_ALIGNMENT: u32 = 4;

// @inline
export function padded(address: usize): usize {
  return (address + (RECORD_ALIGNMENT - 1)) & ~(RECORD_ALIGNMENT - 1);
}

// @inline
export function append(table: Table, key: Span, stateBytes: u32, values: usize, row: u32): Record {
  const record = changetype<Record>(table.top);
  const states = copy(record.key, key.start, key.length);
  for (let done: u32 = 0; done < stateBytes; done += 16) v128.store(states + done, i8x16.splat(0));
  let end = states + stateBytes;
  if (values) end = copy(end, spanAt(values, row).start, spanAt(values, row).length);
  record.keyLength = key.length;
  record.valueLength = u32(end - states);
  table.top = padded(end);
  table.recordCount++;
  return record;
}

/** Adds a record that the index does not know, with a value of zeros. Returns the value's address. */
export function appendBlank(table: Table, key: Span, valueBytes: u32): usize {
  return append(table, key, valueBytes, 0, 0).value;
}

export function appendPairs(
  table: Table,
  keys: usize,
  values: usize,
  count: u32,
  stateBytes: u32,
  states: usize,
): void {
  for (let row: u32 = 0; row < count; row++) {
    store<usize>(states + (row << 2), append(table, spanAt(keys, row), stateBytes, values, row).value);
  }
}
