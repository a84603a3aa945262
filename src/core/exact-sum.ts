// A sum of JavaScript numbers that is exact until it is rounded once, so it does not depend on their order.

/**
 * The finite numbers add up to exactly `high + low + rest / 2^1074`. `odd` takes the infinities, and `whole` the
 * bigints. It is an array so that it can be shuffled like any value.
 */
export type ExactSum = [high: number, low: number, rest: bigint, odd: number, whole: bigint | null];

/** Every double is a whole multiple of 2^-1074. */
const UNIT_BITS = 1074n;
const bits = new DataView(new ArrayBuffer(8));

function inUnits(value: number): bigint {
  bits.setFloat64(0, Math.abs(value));
  const raw = bits.getBigUint64(0);
  const exponent = raw >> 52n;
  const units = exponent === 0n ? raw : (BigInt.asUintN(52, raw) | (1n << 52n)) << (exponent - 1n);
  return value < 0 ? -units : units;
}

/** For exponents from -1074 to 0. */
function powerOfTwo(exponent: number): number {
  bits.setBigUint64(0, exponent > -1023 ? BigInt(exponent + 1023) << 52n : 1n << BigInt(exponent + 1074));
  return bits.getFloat64(0);
}

/** Rounds to nearest: 64 bits and a mark for any that were dropped leave that to `Number`. */
function fromUnits(units: bigint): number {
  if (units < 0n) return -fromUnits(-units);
  const dropped = Math.max(0, units.toString(2).length - 64);
  const kept = (units >> BigInt(dropped)) | (BigInt.asUintN(dropped, units) === 0n ? 0n : 1n);
  const exponent = dropped - Number(UNIT_BITS);
  return exponent < 0 ? Number(kept) * powerOfTwo(exponent) : Number(kept << BigInt(exponent));
}

/** What rounding took from `sum = a + b` (Knuth's two-sum). */
function roundingError(a: number, b: number, sum: number): number {
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

export function emptySum(): ExactSum {
  return [0, 0, 0n, 0, null];
}

export function addToSum(sum: ExactSum, value: number | bigint): ExactSum {
  if (typeof value === "bigint") {
    sum[4] = (sum[4] ?? 0n) + value;
    return sum;
  }
  const high = sum[0] + value;
  const error = roundingError(sum[0], value, high);
  const low = sum[1] + error;
  if (roundingError(sum[1], error, low) === 0) {
    sum[0] = high;
    sum[1] = low;
  } else if (Number.isFinite(value)) sum[2] += inUnits(value);
  else sum[3] += value;
  return sum;
}

export function mergeSums(sum: ExactSum, [high, low, rest, odd, whole]: ExactSum): ExactSum {
  addToSum(addToSum(sum, high), low);
  sum[2] += rest;
  sum[3] += odd;
  return whole === null ? sum : addToSum(sum, whole);
}

/** A bigint if any value was one and the total is whole. */
export function totalOf([high, low, rest, odd, whole]: ExactSum): number | bigint {
  if (odd !== 0) return odd;
  if (rest === 0n && whole === null) return high + low;
  const units = inUnits(high) + inUnits(low) + rest + ((whole ?? 0n) << UNIT_BITS);
  return whole !== null && BigInt.asUintN(Number(UNIT_BITS), units) === 0n ? units >> UNIT_BITS : fromUnits(units);
}
