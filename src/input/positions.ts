// Where each row of a batch stands in the job's input, as bytes that sort in input order. A join and `dedupe` know a
// record by that. `assembly/join.ts` has the layout.
import { fixedColumn } from "../kernels/columns.ts";
import { type Column, ELEMENT_BYTES, POSITION_BYTES } from "../kernels/exports.ts";
import { kernel } from "../kernels/kernel.ts";
import type { RecordReader } from "./reader.ts";

/** With --unnest, a position ends with the number of the element. */
export function positionBytes(unnests: boolean): number {
  return POSITION_BYTES + (unnests ? ELEMENT_BYTES : 0);
}

/** Returns a column, and a function that fills it with the batch's positions. */
export function positionsOf(reader: RecordReader, unnests = Boolean(reader.rows.spec.unnest)): [Column, () => void] {
  const { rows } = reader;
  const width = positionBytes(unnests);
  const [column, cells] = fixedColumn(width);
  const write = () => {
    reader.log?.traits.add("index");
    kernel.writePositions(cells, width, rows.starts, rows.count, reader.input!.index, rows.origin);
  };
  return [column, write];
}

/** No record that is still to be read comes before this. One character is one byte. */
export function nextPosition(reader: RecordReader): string {
  const position = Buffer.alloc(POSITION_BYTES);
  position.writeBigUint64BE(BigInt(reader.position), position.writeUint32BE(reader.input!.index));
  return position.toString("latin1");
}
