// Decimals of any size, for the few numbers that the kernels' fixed-size decimals can't hold.

/** `digits / 10^places` */
export interface Decimal {
  digits: bigint;
  places: number;
}

/** A quotient is worked out to so many further places. */
const EXTRA_PLACES = 60;
/** The powers that ordinary numbers need. Working one out takes longer than all else that is done with it. */
const POWERS = Array.from({ length: EXTRA_PLACES + 1 }, (_, exponent) => 10n ** BigInt(exponent));

function timesTenTo(digits: bigint, exponent: number): bigint {
  return exponent === 0 ? digits : digits * (POWERS[exponent] ?? 10n ** BigInt(exponent));
}

/** Takes text that the kernels have accepted as a number. */
export function parseDecimal(text: string): Decimal {
  const [, whole, fraction, exponent] = /([-+]?\d*)\.?(\d*)e?(.*)/i.exec(text.trim())!;
  const places = fraction.length - Number(exponent);
  return { digits: timesTenTo(BigInt(whole + fraction), Math.max(0, -places)), places: Math.max(0, places) };
}

function scaled({ digits, places }: Decimal, toPlaces: number): bigint {
  return timesTenTo(digits, toPlaces - places);
}

export function addDecimals(a: Decimal, b: Decimal, times = 1): Decimal {
  const places = Math.max(a.places, b.places);
  return { digits: scaled(a, places) + scaled(b, places) * BigInt(times), places };
}

export function isLess(a: Decimal, b: Decimal): boolean {
  return addDecimals(a, b, -1).digits < 0n;
}

export function formatDecimal({ digits, places }: Decimal, shortest: boolean): string {
  const text = String(digits < 0n ? -digits : digits).padStart(places + 1, "0");
  let end = text.length;
  const point = end - places;
  if (shortest) while (end > point && text[end - 1] === "0") end--;
  return `${digits < 0n ? "-" : ""}${text.slice(0, point)}${end > point ? "." : ""}${text.slice(point, end)}`;
}

const MAX_DOUBLE_POWER = 300;

/** The quotient is cut off, but far beyond the digits that a double has. */
function quotientOf({ digits, places }: Decimal, divisor: bigint): Decimal {
  return { digits: timesTenTo(digits, EXTRA_PLACES) / divisor, places: places + EXTRA_PLACES };
}

/** The double nearest to `total / count`. A mean beyond the doubles is given by its whole digits. */
export function meanValue(total: Decimal, count: number): number | string {
  const { digits, places } = quotientOf(total, BigInt(count));
  const mean = Number(`${digits}e-${places}`);
  return Number.isFinite(mean) ? mean : String(digits / timesTenTo(1n, places));
}

export function squareOf({ digits, places }: Decimal): Decimal {
  return { digits: digits * digits, places: 2 * places };
}

/** A quotient is worked out to so many binary places. */
const QUOTIENT_BITS = 256n;
const QUOTIENT_SCALE = Number(1n << QUOTIENT_BITS);
/** From here on, a whole number has more bits than a double, and two to round by. */
const LEAST_ROUNDED = 2 ** 55;

/**
 * The nearest double, unless the quotient is very large or small. Neither number may be negative. It is much faster
 * than the way through `quotientOf` and text.
 */
function nearestQuotient({ digits, places }: Decimal, by: bigint): number | undefined {
  const [shifted, divisor] = [digits << QUOTIENT_BITS, timesTenTo(by, places)];
  const quotient = shifted / divisor;
  // The last bit stands for any remainder, so that no more than a tie is rounded as one.
  const scaled = Number(quotient * divisor === shifted ? quotient : quotient | 1n);
  return scaled === 0 || (scaled >= LEAST_ROUNDED && scaled < Infinity) ? scaled / QUOTIENT_SCALE : undefined;
}

/** The standard deviation of a sample: the root of the double nearest to its exact variance. Beyond the doubles, it is text. */
export function deviationValue(total: Decimal, squares: Decimal, count: number): number | string {
  const size = BigInt(count);
  const spread = addDecimals({ digits: squares.digits * size, places: squares.places }, squareOf(total), -1);
  const divisor = size * (size - 1n);
  const usual = nearestQuotient(spread, divisor);
  if (usual !== undefined) return Math.sqrt(usual);
  const variance = quotientOf(spread, divisor);
  const digits = String(variance.digits);
  // The variance of very large or small numbers lies beyond the doubles, so an even power of ten is set aside.
  const power = digits.length - variance.places;
  const aside = Math.abs(power) > MAX_DOUBLE_POWER ? power >> 1 : 0;
  const root = Math.sqrt(Number(`${digits}e${-variance.places - 2 * aside}`));
  return aside === 0 ? root : `${root}e${aside > 0 ? "+" : ""}${aside}`;
}
