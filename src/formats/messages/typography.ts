// Lets a cutter see plain spaces and dashes in the heads of its lines. `assembly/log-typography.ts` says why.
import { copyColumn } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import type { Rows } from "../rows.ts";

type Scan = (count: number) => void;

/** `scan` cuts the cells of `lines`, and each of its `messages` runs to the end of its line. */
export function withPlainHeads(scan: Scan, rows: Rows, lines: Column, messages?: Column): Scan {
  const written = allocateColumn();
  return (count) => {
    if (rows.areAscii) return scan(count);
    copyColumn(written, lines, count);
    const hasCopies = kernel.plainHeads(lines, count);
    scan(count);
    if (!hasCopies) return;
    if (messages) kernel.messagesAsWritten(messages, lines, written, count);
    copyColumn(lines, written, count);
  };
}
