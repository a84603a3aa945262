// Where each row of a batch stands in the job's input, as bytes that sort in input order. A join's two passes over the
// input know a record by that. `assembly/join.ts` has the layout.
import type { RecordReader } from "../../input/reader.ts";
import { fixedColumn } from "../../kernels/columns.ts";
import { type Column, ELEMENT_BYTES, POSITION_BYTES } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";

/** Returns a function that gives the column of the batch's positions. */
export function positionsOf(reader: RecordReader): () => Column {
  const { rows } = reader;
  const width = POSITION_BYTES + (rows.spec.unnest ? ELEMENT_BYTES : 0);
  const [column, cells] = fixedColumn(width);
  return () => {
    kernel.writePositions(cells, width, rows.starts, rows.count, reader.input!.index, rows.origin);
    return column;
  };
}

/** No record that is still to be read comes before this. One character is one byte. */
export function nextPosition(reader: RecordReader): string {
  const position = Buffer.alloc(POSITION_BYTES);
  position.writeBigUint64BE(BigInt(reader.position), position.writeUint32BE(reader.input!.index));
  return position.toString("latin1");
}
