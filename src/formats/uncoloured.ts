// Lets a scanner see its records without a terminal's codes, while all other code sees them as they were read.
import { cellLength, cellStart, copyColumn, setCell } from "../kernels/columns.ts";
import { kernel } from "../kernels/kernel.ts";
import { allocateColumn } from "../kernels/memory.ts";
import { RECORDS, type Rows } from "./rows.ts";
import type { Scanner, Wanted } from "./scanner.ts";
import type { ReadSpec } from "./spec.ts";

type ScannerMaker = (rows: Rows, wanted: Wanted, spec: ReadSpec) => Scanner;

export function uncoloured(createScanner: ScannerMaker): ScannerMaker {
  return (rows, wanted, spec) => {
    const scanner = createScanner(rows, wanted, spec);
    const asRead = allocateColumn();
    const withRow = <T>(row: number, read: () => T): T => {
      if (!rows.mayHaveCodes) return read();
      const [start, length, scratch] = [cellStart(RECORDS, row), cellLength(RECORDS, row), kernel.borrowScratch(0)];
      kernel.dropCodes(RECORDS, row, row + 1);
      const result = read();
      setCell(RECORDS, row, start, length);
      kernel.keepScratch(scratch);
      return result;
    };
    const { parseWhole } = scanner;
    return {
      ...scanner,
      scan(count) {
        if (!rows.mayHaveCodes) return scanner.scan(count);
        copyColumn(asRead, RECORDS, count);
        kernel.dropCodes(RECORDS, 0, count);
        scanner.scan(count);
        copyColumn(RECORDS, asRead, count);
      },
      reason: (verdict, row) => withRow(row, () => scanner.reason(verdict, row)),
      parseWhole: parseWhole && ((row) => withRow(row, () => parseWhole(row))),
    };
  };
}
