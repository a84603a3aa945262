// A function returns one number. Kernels that have more to say write the rest here, where TypeScript reads it as
// `outcome` of `../structs.ts`. A field holds until the next call of a kernel that writes it.

@unmanaged
export class Outcome {
  /** From `frameLines` and `scanSeparated`: where the first record that was not delivered begins. */
  framedEnd: usize;
  /** From `frameLines`: 1 if it is sure that the delivered lines are all ASCII. */
  framedAscii: u32;
  /** From `frameLines`: 1 if it met an escape byte, which opens a terminal's colour codes. */
  framedEscape: u32;
  /** From `frameJson` and `firstJsonElement`: the fault that stopped it, or 0, and where that is. */
  jsonFault: u32;
  jsonFaultAt: usize;
  /** From `scanTemplates`: the furthest place where a labelled pattern did not fit, or 0, and that pattern's label. */
  unmetAt: usize;
  unmetLabel: u32;
  /** From each `pack` function: the end of what it wrote. */
  packedEnd: usize;
  /** From `listWords`: where the next call should begin. */
  listedEnd: usize;
  /** From `mergePairs`: the run whose block is used up, or NO_RUN. */
  runToFeed: i32;
}

export const OUTCOME: usize = memory.data(offsetof<Outcome>(), 16);
export const outcome = changetype<Outcome>(OUTCOME);
