// Aggregate states of fixed size, all zeros at first. `states` is the array of addresses that `putPairs` wrote for
// a batch, and `offset` picks one aggregate within a key's states.
import { addDecimal, addUsualRows, assign, Decimal, decimalAt, isNumber, passes } from "./decimal";
import { writeInteger } from "./decimal-text";
import { KEPT_BYTES, keepText, keptLength } from "./kept-text";
import { addWords, Squares } from "./squares";

/** A count is a double, which TypeScript reads as it is. */
export const COUNT: u32 = 0;
export const SUM: u32 = 1;
export const MIN: u32 = 2;
export const MAX: u32 = 3;
export const SQUARES: u32 = 4;
/** An `OpenList`, which is not merged. It has the size of a count. */
export const LIST: u32 = 5;
/** A kept text has this kind plus the number of what it keeps. */
export const KEPT: u32 = 6;

// @inline
function stateAt(states: usize, row: u32, offset: u32): usize {
  return load<usize>(states + (row << 2)) + offset;
}

// @inline
function addCount(state: usize, count: f64): void {
  store<f64>(state, load<f64>(state) + count);
}

export function countRows(states: usize, count: u32, offset: u32): void {
  for (let row: u32 = 0; row < count; row++) addCount(stateAt(states, row, offset), 1);
}

export function countMet(states: usize, count: u32, offset: u32, met: usize): void {
  for (let row: u32 = 0; row < count; row++) addCount(stateAt(states, row, offset), f64(load<u8>(met + row)));
}

function foldDecimal(kind: u32, state: Decimal, value: Decimal): void {
  if (kind == SUM) addDecimal(state, value);
  else if (passes(state, value, value.head, value.whole, kind == MAX)) assign(state, value);
}

/** Where a key's states have the aggregates of one field's numbers. It is negative for one that nobody asked for. */
@unmanaged
export class Folds {
  sum: i32;
  min: i32;
  max: i32;
  count: i32;
}

/** Passes rows from `row` on for as long as they set no new extreme. Returns the first other. */
function passUsualRows(states: usize, row: u32, count: u32, decimals: usize, minAt: i32, maxAt: i32): u32 {
  for (; row < count; row++) {
    const state = stateAt(states, row, 0);
    const value = decimalAt(decimals, row);
    const whole = value.whole;
    const head = value.head;
    if (minAt >= 0) if (passes(changetype<Decimal>(state + minAt), value, head, whole, false)) break;
    if (maxAt >= 0) if (passes(changetype<Decimal>(state + maxAt), value, head, whole, true)) break;
  }
  return row;
}

export function foldDecimals(states: usize, count: u32, decimals: usize, folds: Folds): void {
  const minAt = folds.min;
  const maxAt = folds.max;
  const sumAt = folds.sum;
  const countAt = folds.count;
  if (minAt >= 0 || maxAt >= 0)
    for (let row: u32 = 0; (row = passUsualRows(states, row, count, decimals, minAt, maxAt)) < count; row++) {
      const value = decimalAt(decimals, row);
      if (minAt >= 0) foldDecimal(MIN, changetype<Decimal>(stateAt(states, row, minAt)), value);
      if (maxAt >= 0) foldDecimal(MAX, changetype<Decimal>(stateAt(states, row, maxAt)), value);
    }
  if (sumAt >= 0)
    for (let row: u32 = 0; (row = addUsualRows(states, row, count, decimals, sumAt)) < count; row++)
      addDecimal(changetype<Decimal>(stateAt(states, row, sumAt)), decimalAt(decimals, row));
  if (countAt >= 0)
    for (let row: u32 = 0; row < count; row++)
      addCount(stateAt(states, row, countAt), f64(isNumber(decimalAt(decimals, row).head)));
}

/** Adds one key's states to `totals`. `kinds` has a byte for each. */
export function mergeStates(totals: usize, states: usize, kinds: usize, kindCount: u32): void {
  for (let index: u32 = 0, offset: u32 = 0; index < kindCount; index++) {
    const kind = load<u8>(kinds + index);
    const total = totals + offset;
    const state = states + offset;
    if (kind == COUNT || kind == LIST) {
      if (kind == COUNT) addCount(total, load<f64>(state));
      offset += sizeof<f64>();
    } else if (kind == SQUARES) {
      const more = changetype<Squares>(state);
      addWords(changetype<Squares>(total), more.low, more.middle, more.high);
      offset += offsetof<Squares>();
    } else if (kind >= KEPT) {
      keepText(kind - KEPT, total, state, keptLength(state));
      offset += KEPT_BYTES;
    } else {
      foldDecimal(kind, changetype<Decimal>(total), changetype<Decimal>(state));
      offset += offsetof<Decimal>();
    }
  }
}

export function writeCount(to: usize, count: f64): usize {
  return writeInteger(to, u64(count), 1);
}

/** What is known of a key's JavaScript numbers. The sum is exactly `high + low`. */
@unmanaged
export class Tally {
  count: f64;
  high: f64;
  low: f64;
  /** These two are there only `withRange`. */
  least: f64;
  most: f64;
}

/** What rounding took from `sum = a + b` (Knuth's two-sum). */
// @inline
export function roundingError(a: f64, b: f64, sum: f64): f64 {
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

/** Adds each double that the sum can hold exactly. Lists the rows of the others in `refused`, and returns how many. */
export function tallyDoubles(
  states: usize,
  count: u32,
  offset: u32,
  doubles: usize,
  withRange: bool,
  refused: usize,
): u32 {
  let refusals: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const tally = changetype<Tally>(stateAt(states, row, offset));
    const value = load<f64>(doubles + (row << 3));
    const high = tally.high + value;
    const error = roundingError(tally.high, value, high);
    const low = tally.low + error;
    if (roundingError(tally.low, error, low) != 0) {
      store<u32>(refused + (refusals++ << 2), row);
      continue;
    }
    if (withRange) {
      tally.least = tally.count == 0 ? value : min(tally.least, value);
      tally.most = tally.count == 0 ? value : max(tally.most, value);
    }
    tally.count += 1;
    tally.high = high;
    tally.low = low;
  }
  return refusals;
}
