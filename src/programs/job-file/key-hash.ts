import type { Cursor } from "../../encoding/cursor.ts";
import type { Address } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import type { KeyLayout } from "./key-layout.ts";

/** Strings and whole numbers go where Hadoop sends a Text and a LongWritable. The encoded key ends at `out`. */
export function hashOfKey(layout: KeyLayout, key: unknown, start: Address, out: Cursor): number {
  const end = out.at;
  const groupKey = layout.groupBy === 1 ? (key as unknown[])[0] : key;
  if (typeof groupKey === "bigint") return Number(BigInt.asIntN(32, groupKey));
  if (Number.isInteger(groupKey)) return groupKey as number;
  if (typeof groupKey !== "string") {
    // The low bits of that hash hardly differ between encoded numbers.
    const hash = kernel.hadoopHash(start, layout.groupEnd(bytes, start, end) - start);
    return Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) >>> 8;
  }
  out.writeText(groupKey);
  const hash = kernel.hadoopHash(end, out.at - end);
  out.at = end;
  return hash;
}
