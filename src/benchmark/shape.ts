/** How much to make: whole lines up to a size, or a number of rows, in which a table's header does not count. */
type Length = { sizeBytes: number } | { rows: number };

/** `keys` is how many nodes, clusters, users or URLs the rows are drawn from, for the kinds that have such a number. */
export type Shape = Length & { keys?: number };

/** The number of rows, or a guess at it from their mean size. */
export function expectedRows(shape: Shape, meanRowBytes: number): number {
  return "rows" in shape ? shape.rows : shape.sizeBytes / meanRowBytes;
}
