// Decimals of any size, for the few numbers that the kernels' fixed-size decimals can't hold.

/** `digits / 10^places` */
export interface Decimal {
  digits: bigint;
  places: number;
}

/** An exact sum, in the two forms that a mean or a deviation starts from. */
export interface Total {
  readonly text: string | undefined;
  /** `digits / scale`, where the scale is a power of ten. Both are exact if they are safe integers. */
  readonly digits: number;
  readonly scale: number;
}

/** A sum of squares, none of which has more places than the square of their `Total` has. */
export interface Squares {
  readonly exact: Decimal;
  /** No more than a few roundings off, or NaN. */
  readonly near: number;
}

/** The powers that ordinary numbers need. Working one out takes longer than all else that is done with it. */
const POWERS = Array.from({ length: 20 }, (_, exponent) => 10n ** BigInt(exponent));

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

/** A quotient is worked out to so many further places, which is far more than a double has. */
const EXTRA_PLACES = 60;
const MAX_DOUBLE_POWER = 300;

/** The double nearest to `total / count`. A mean beyond the doubles is given by its whole digits. */
export function meanValue(total: Total, count: number): number | string {
  // The quotient of two exact doubles is the nearest one.
  const [dividend, divisor] = [total.digits, count * total.scale];
  if (Number.isSafeInteger(dividend) && Number.isSafeInteger(divisor)) return dividend / divisor;
  const { digits, places } = parseDecimal(total.text!);
  const mean = Number(`${timesTenTo(digits, EXTRA_PLACES) / BigInt(count)}e-${places + EXTRA_PLACES}`);
  return Number.isFinite(mean) ? mean : String(digits / timesTenTo(BigInt(count), places));
}

export function squareOf({ digits, places }: Decimal): Decimal {
  return { digits: digits * digits, places: 2 * places };
}

/** A quotient is worked out to so many binary places. */
const QUOTIENT_BITS = 256n;
const QUOTIENT_SCALE = Number(1n << QUOTIENT_BITS);
/** From here on, a whole number has more bits than a double, and two to round by. */
const LEAST_ROUNDED = 2 ** 55;

/** The nearest double, unless the quotient is very large or small. Neither number may be negative. */
function nearestQuotient(dividend: bigint, divisor: bigint): number | undefined {
  const shifted = dividend << QUOTIENT_BITS;
  const quotient = shifted / divisor;
  // The last bit stands for any remainder, so that no more than a tie is rounded as one.
  const scaled = Number(quotient * divisor === shifted ? quotient : quotient | 1n);
  return scaled === 0 || (scaled >= LEAST_ROUNDED && scaled < Infinity) ? scaled / QUOTIENT_SCALE : undefined;
}

/** A whole number below this is still the nearest one after a few roundings. */
const SURELY_WHOLE = 2 ** 48;

/** The nearest double, if doubles can hold every step exactly. */
function smallVariance({ digits, scale }: Total, { near }: Squares, count: number): number | undefined {
  const squares = Math.round(near * scale * scale);
  const divisor = count * (count - 1) * scale * scale;
  // The square of the total is never the larger.
  const isExact = squares < SURELY_WHOLE && Number.isSafeInteger(count * squares) && Number.isSafeInteger(divisor);
  return isExact && Number.isSafeInteger(digits) ? (count * squares - digits * digits) / divisor : undefined;
}

/** The standard deviation of a sample: the root of the double nearest to its exact variance. Beyond the doubles, it is text. */
export function deviationValue(total: Total, squares: Squares, count: number): number | string {
  const small = smallVariance(total, squares, count);
  if (small !== undefined) return Math.sqrt(small);
  const size = BigInt(count);
  const { exact } = squares;
  const spread = addDecimals(
    { digits: exact.digits * size, places: exact.places },
    squareOf(parseDecimal(total.text!)),
    -1,
  );
  const variance = nearestQuotient(spread.digits, timesTenTo(size * (size - 1n), spread.places));
  if (variance !== undefined) return Math.sqrt(variance);
  const digits = timesTenTo(spread.digits, EXTRA_PLACES) / (size * (size - 1n));
  // The variance of very large or small numbers lies beyond the doubles, so an even power of ten is set aside.
  const power = String(digits).length - spread.places - EXTRA_PLACES;
  const aside = Math.abs(power) > MAX_DOUBLE_POWER ? power >> 1 : 0;
  const root = Math.sqrt(Number(`${digits}e${-spread.places - EXTRA_PLACES - 2 * aside}`));
  return aside === 0 ? root : `${root}e${aside > 0 ? "+" : ""}${aside}`;
}
