// Turns a result's rows into points, each with its keys and its values. A pivoted row becomes one for each cell.
import { UsageError } from "../../core/errors.ts";
import { columnShapes, type KeyShape, NUMBER, type ResultShape, valueColumns } from "../shape.ts";
import type { StoredRows } from "../stored-rows.ts";

/** A time with its zone, as buckets and a job's dates are written, or a day. */
const TIME = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

export interface Point {
  keys: string[];
  /** As they are written in the result. One that is no number is empty. */
  values: string[];
}

export interface Points {
  keys: (KeyShape & { name: string })[];
  values: { name: string; isDouble: boolean; isZeroIfAbsent: boolean }[];
  /** Gives some at a time. It can be called again. */
  all(): AsyncGenerator<Point[], void>;
}

function kindOfKey(cells: string[]): KeyShape {
  const filled = cells.filter(Boolean);
  return { kind: filled.length > 0 && filled.every((cell) => TIME.test(cell)) ? "time" : "text" };
}

export function pointsOf(rows: StoredRows, shape: ResultShape | undefined, signal: AbortSignal): Points {
  const { names } = rows;
  const [top = []] = rows.stretches();
  const shapes = columnShapes(shape, names.length);
  const drawn = valueColumns(names, top, shape);
  if (drawn.length === 0 && top.length > 0)
    throw new UsageError("a chart needs a column of numbers, and the result has none\nCount its rows with group --by.");
  const pivoted = drawn.filter((column) => shapes[column].isPivoted);
  const pivot = pivoted.length > 0 ? shape?.pivot : undefined;
  const keyColumns = [...names.keys()].filter((column) => (shape ? shapes[column].key : !drawn.includes(column)));
  const keyOf = (column: number) => ({
    name: names[column],
    ...(shapes[column].key ?? kindOfKey(top.map((row) => row[column]))),
  });
  const valueOf = (column: number) => ({
    name: pivot?.valueName ?? names[column],
    isDouble: shapes[column].value?.kind === "double",
    isZeroIfAbsent: shapes[column].value?.isZeroIfAbsent ?? false,
  });
  const pointsInRow = (row: string[]): Point[] => {
    const keys = keyColumns.map((column) => row[column] ?? "");
    const numberAt = (column: number) => (NUMBER.test(row[column]) && Number.isFinite(+row[column]) ? row[column] : "");
    if (!pivot) return [{ keys, values: drawn.map(numberAt) }];
    return pivoted.map((column) => ({ keys: [...keys, names[column]], values: [numberAt(column)] }));
  };
  return {
    keys: [...keyColumns.map(keyOf), ...(pivot ? [pivot] : [])],
    values: (pivot ? pivoted.slice(0, 1) : drawn).map(valueOf),
    async *all() {
      for (const stretch of rows.stretches()) {
        yield stretch.flatMap(pointsInRow);
        // A signal is heard only between tasks of the event loop.
        await new Promise(setImmediate);
        signal.throwIfAborted();
      }
    },
  };
}
