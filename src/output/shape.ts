// What a command knows about its result's columns. Tables, charts and Parquet go by it, and otherwise by the values.

export const NUMBER = /^-?\d+(\.\d+)?(e[+-]\d+)?$/;
/** What a job's key goes by, unless the job names its columns. */
const JOB_KEY = /^key\d*$/;

export interface KeyShape {
  /** `time` and `number` are buckets. */
  kind: "text" | "time" | "number";
  /** The longest that a bucket of time can be, give or take a change of the clocks. */
  bucketMs?: number;
}

export interface ValueShape {
  /** An `exact` number has all its digits, and a `double` is the nearest to a quotient or a root. */
  kind: "exact" | "double" | "any";
  /** A combination of keys that has no row has the value 0. */
  isZeroIfAbsent?: boolean;
}

/** The keys come first, and then the values. */
export interface ResultShape {
  keys: KeyShape[];
  values: ValueShape[];
  /** The first value has a column for each value of this key. */
  pivot?: KeyShape & { name: string; valueName: string };
  /** The user has chosen the order of the rows. */
  isOrdered?: boolean;
  tz?: string;
}

/** One entry for each column of the result. It is empty where nothing is known. */
export function columnShapes(
  shape: ResultShape | undefined,
  columnCount: number,
): { key?: KeyShape; value?: ValueShape; isPivoted?: boolean }[] {
  if (!shape) return Array.from({ length: columnCount }, () => ({}));
  const { keys, values, pivot } = shape;
  const pivoted = Array.from({ length: pivot ? columnCount - keys.length - values.length + 1 : 0 }, () => values[0]);
  return [
    ...keys.map((key) => ({ key })),
    ...pivoted.map((value) => ({ value, isPivoted: true })),
    ...values.slice(pivot ? 1 : 0).map((value) => ({ value })),
  ];
}

/** The places of the columns that have numbers to draw, judged by some rows. The first of several is taken for a key. */
export function valueColumns(names: string[], rows: string[][], shape: ResultShape | undefined): number[] {
  const isKey = (index: number) =>
    shape ? index < shape.keys.length : (index === 0 && names.length > 1) || JOB_KEY.test(names[index]);
  const shapes = columnShapes(shape, names.length);
  return [...names.keys()].filter((index) => {
    if (isKey(index)) return false;
    if ((shapes[index].value?.kind ?? "any") !== "any") return true;
    const cells = rows.map((row) => row[index]).filter(Boolean);
    return cells.length > 0 && cells.every((cell) => NUMBER.test(cell));
  });
}
