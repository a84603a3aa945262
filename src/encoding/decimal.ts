// Decimals of any size, for the few numbers that the kernels' fixed-size decimals can't hold.

/** `digits / 10^places` */
export interface Decimal {
  digits: bigint;
  places: number;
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

/** The double nearest to `total / count`. */
function meanOf(total: string, count: number): number {
  const point = total.indexOf(".");
  const divisor = count * Number(POWERS[point < 0 ? 0 : total.length - point - 1]);
  if (total.length <= 15 && Number.isSafeInteger(divisor)) return Number(total.replace(".", "")) / divisor;
  const { digits, places } = parseDecimal(total);
  return Number(`${timesTenTo(digits, EXTRA_PLACES) / BigInt(count)}e-${places + EXTRA_PLACES}`);
}

/** The same, but a mean beyond the doubles is given by its whole digits. */
export function meanValue(total: string, count: number): number | string {
  const mean = meanOf(total, count);
  return Number.isFinite(mean) ? mean : String(BigInt(total.split(".")[0]) / BigInt(count));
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

/** The standard deviation of a sample: the root of the double nearest to its exact variance. Beyond the doubles, it is text. */
export function deviationValue(total: string, squares: Decimal, count: number): number | string {
  const size = BigInt(count);
  const spread = addDecimals(
    { digits: squares.digits * size, places: squares.places },
    squareOf(parseDecimal(total)),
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

const NOUGHT = 0x80;
const MAGNITUDE_BIAS = 0x4000;

/** The shortest text of a number that the kernel `orderNumbers` wrote. */
export function orderedNumberText(bytes: Uint8Array, at: number): string {
  if (bytes[at] === NOUGHT) return "0";
  const flip = bytes[at] < NOUGHT ? 0xff : 0;
  const magnitude = ((bytes[at + 1] ^ flip) << 8) + (bytes[at + 2] ^ flip) - MAGNITUDE_BIAS;
  let digits = "";
  for (at += 3; bytes[at] !== flip; at++) digits += String((bytes[at] ^ flip) - 1).padStart(2, "0");
  if (digits.endsWith("0")) digits = digits.slice(0, -1);
  const sign = flip ? "-" : "";
  if (magnitude <= 0) return `${sign}0.${"0".repeat(-magnitude)}${digits}`;
  if (magnitude >= digits.length) return sign + digits.padEnd(magnitude, "0");
  return `${sign}${digits.slice(0, magnitude)}.${digits.slice(magnitude)}`;
}
