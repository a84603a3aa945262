// The units that `--unit` reads, and those that it gives numbers in.

/** `factor` times ten to the `power` seconds or bytes, under any of its names. */
export interface UnitSize {
  names: readonly string[];
  factor: number;
  power: number;
}

/** From large to small. Of the two letters mu, one is the micro sign and the other is Greek. */
const DURATIONS: UnitSize[] = [
  { names: ["d"], factor: 864, power: 2 },
  { names: ["h"], factor: 36, power: 2 },
  { names: ["m", "min"], factor: 6, power: 1 },
  { names: ["s", "sec"], factor: 1, power: 0 },
  { names: ["ms"], factor: 1, power: -3 },
  { names: ["us", "\u00b5s", "\u03bcs"], factor: 1, power: -6 },
  { names: ["ns"], factor: 1, power: -9 },
];

/** From large to small. A bare K or M is left out, since it means 1024s to du and 1000s to Kubernetes. */
const SIZES: UnitSize[] = [
  ...[..."KMGTP"]
    .flatMap((prefix, index) => [
      { names: prefix === "K" ? ["kB", "KB"] : [`${prefix}B`], factor: 1, power: 3 * (index + 1) },
      { names: [`${prefix}iB`, `${prefix}i`], factor: 1024 ** (index + 1), power: 0 },
    ])
    .reverse(),
  { names: ["B", "bytes"], factor: 1, power: 0 },
];

export const UNIT_NAMES = ["s", "ms", "us", "ns", "B"] as const;
export type UnitName = (typeof UNIT_NAMES)[number];

/** The units of the same kind as `wanted`, from large to small, with their sizes in it. */
export function sizesIn(wanted: UnitName): UnitSize[] {
  const sizes = wanted === "B" ? SIZES : DURATIONS;
  const { power } = sizes.find(({ names }) => names.includes(wanted))!;
  return sizes.map((size) => ({ ...size, power: size.power - power }));
}

/** A value of `--unit` that reads numbers with this unit. */
export function unitReading(name: string): UnitName | undefined {
  return (["ms", "B"] as const).find((wanted) => sizesIn(wanted).some(({ names }) => names.includes(name)));
}
