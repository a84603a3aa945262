// Looking for dotted paths in JSON: in a batch's records, or in the cells of any column.
import { copyColumn } from "../kernels/columns.ts";
import { type Address, type Column, Edge, Path } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocateBytes, allocateColumn, allocateWords } from "../kernels/memory.ts";
import { allocateStruct, allocateStructs } from "../kernels/structs.ts";
import { clearColumns } from "./scanner.ts";

const ARRAY_INDEX = /^(?:0|[1-9]\d{0,8})$/;

/**
 * Builds the kernel's graph of paths, which are distinct and each have a column. A key may itself have dots, so from
 * `a` there is an edge `b` to `a.b` and an edge `b.c` to `a.b.c`.
 */
export function buildPaths(paths: readonly string[], columns: readonly Column[]): Address {
  const prefixes = paths.flatMap((path) => path.split(".").map((_, last, keys) => keys.slice(0, last + 1).join(".")));
  const built = new Map<string, Address>();
  const build = (start: string, column: Column): Address => {
    const edges = [...built]
      .filter(([longer]) => longer.startsWith(start))
      .map(([longer, path]) => {
        const key = longer.slice(start.length);
        const [name, nameLength] = allocateBytes(key);
        return { name, nameLength, index: ARRAY_INDEX.test(key) ? Number(key) : -1, path };
      });
    const below = columns.filter((_, index) => paths[index].startsWith(start));
    return allocateStruct(Path, {
      column,
      edges: allocateStructs(Edge, edges),
      edgeCount: edges.length,
      nameLengths: edges.reduce((bits, { nameLength }) => bits | (1 << nameLength), 0),
      // An empty name has no first byte, so any may follow it.
      initials: edges.reduce((bits, { name, nameLength }) => bits | (nameLength ? 1 << bytes[name] : -1), 0),
      restingStrides: 0,
      nextRest: 0,
      length: start.split(".").length - 1,
      metIn: 0,
      columns: allocateWords([...(column ? [column] : []), ...below, 0]),
    });
  };
  for (const path of new Set(prefixes.sort((a, b) => b.length - a.length))) {
    built.set(path, build(`${path}.`, columns[paths.indexOf(path)] ?? 0));
  }
  return build("", 0);
}

/**
 * Returns a function that fills `columns` with the values at `paths` in the cells of a column, which may be RECORDS or
 * one of `columns`. A cell that is no valid JSON object or array lacks them all, and gets no verdict. The function
 * returns a column that has the cells that were JSON, and lacks the others.
 */
export function jsonCellReader(
  paths: readonly string[],
  columns: readonly Column[],
): (cells: Column, count: number) => Column {
  const root = buildPaths(paths, columns);
  const documents = allocateColumn();
  return (cells, count) => {
    copyColumn(documents, cells, count);
    clearColumns(columns, count);
    kernel.scanJsonCells(documents, count, root);
    return documents;
  };
}
