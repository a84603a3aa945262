// Runs cross Spark in blocks of bounded size.
//
//   block   the task that it goes to u32 (big-endian), then a message: its run and its place there, and its bytes
import { constants, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { onScratch, readScratch, withFile } from "../../core/files.ts";
import type { Run } from "../../shuffle/run.ts";
import { PIECE_BYTES } from "../hadoop-files.ts";
import { decodeMessage, encodeMessage } from "../message.ts";

const ADDRESS_BYTES = 4;

/** `place` orders the run among those that its receiver gets. The file is used up. */
export function sendRun(give: (record: Buffer) => void, run: Run, place: number, receiver = 0): void {
  const address = Buffer.alloc(ADDRESS_BYTES);
  address.writeUInt32BE(receiver);
  for (let position = 0; position < run.bytes; position += PIECE_BYTES) {
    const piece = Buffer.allocUnsafe(Math.min(PIECE_BYTES, run.bytes - position));
    readScratch(run.path, piece, position);
    give(Buffer.concat([address, encodeMessage({ run: { ...run, path: "" }, place, position }, piece)]));
  }
  rmSync(run.path);
}

/** Takes blocks in any order, and returns the runs in theirs. */
export function receiveRuns(take: () => Buffer, scratch: string): Run[] {
  const runs = new Map<number, Run>();
  for (let block = take(); block.length > 0; block = take()) {
    const { fields, body } = decodeMessage(block.subarray(ADDRESS_BYTES));
    const path = join(scratch, `received${fields.place}`);
    runs.set(fields.place, { ...fields.run, path });
    onScratch(path, () =>
      withFile(path, constants.O_WRONLY | constants.O_CREAT, (fd) => {
        for (let done = 0; done < body.length;) done += writeSync(fd, body, done, undefined, fields.position + done);
      }),
    );
  }
  return [...runs].sort(([a], [b]) => a - b).map(([, run]) => run);
}
