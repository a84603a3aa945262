import { copyColumn } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import type { QueryReader } from "../query-reader.ts";

/** Returns a column that has each row's shape once the operators have run. `assembly/shapes.ts` says what that is. */
export function addShapes(input: QueryReader, textFields: string[]): Column {
  const { rows } = input;
  const [first, ...others] = textFields.map((field) => rows.field(field));
  const [texts, shapes] = [allocateColumn(), allocateColumn()];
  input.addOperator(() => {
    copyColumn(texts, first, rows.count);
    for (const other of others) kernel.fillEmptyCells(texts, other, rows.count);
    if (rows.mayHaveCodes) kernel.dropCodes(texts, 0, rows.count);
    kernel.maskValues(texts, rows.count, shapes);
  });
  return shapes;
}
