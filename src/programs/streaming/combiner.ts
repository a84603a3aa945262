import { appendToScratch, readScratch } from "../../core/files.ts";
import { removeScratchFile } from "../../core/platform/file-system.ts";
import type { MapContext } from "../../engine/task/map-context.ts";
import type { TableOptions } from "../../shuffle/table.ts";
import { Child } from "./child.ts";
import { allocatePairs, FEED_BYTES, LineCutter, LinePacker } from "./lines.ts";
import { Collector, restorePairs } from "./shuffle-keys.ts";
import type { Command, StreamingSpec } from "./spec.ts";
import type { Workplace } from "./workplace.ts";

/** One partition of one spill, as the lines that the command is to read. */
interface Portion {
  partition: number;
  path: string;
  bytes: number;
}

/** Runs a command on each partition of each spill. A table spills without waiting, so the lines go through a file. */
export class Combiner {
  /** Takes the command's output, which stays in the partition that it came from. */
  readonly collector: Collector;
  readonly drain: TableOptions["drain"];
  readonly #command: Command;
  readonly #cutter: LineCutter;
  readonly #waiting: Portion[] = [];
  readonly #piece = Buffer.allocUnsafe(FEED_BYTES);
  #partition = 0;

  constructor(context: MapContext, spec: StreamingSpec, command: Command) {
    const [sorted, combined] = [allocatePairs(), allocatePairs()];
    const packer = new LinePacker(command.stdin, sorted);
    this.#command = command;
    this.collector = new Collector(context, spec, combined, { partition: () => this.#partition });
    this.#cutter = new LineCutter(command, combined, this.collector.add);
    this.drain = (_bytes, pairsOf) => {
      for (let partition = 0; partition < context.partitions; partition++) {
        const pairs = pairsOf(partition);
        if (!pairs) continue;
        const portion = { partition, path: context.newPath(), bytes: 0 };
        const store = (piece: Buffer) => {
          appendToScratch(portion.path, piece);
          portion.bytes += piece.length;
        };
        for (let count; (count = pairs.next()) > 0;) {
          restorePairs(spec, pairs, count, sorted);
          for (const piece of packer.pack(count)) store(piece);
        }
        store(packer.rest());
        this.#waiting.push(portion);
      }
    };
  }

  /** Combines all that has been spilled so far. */
  async catchUp(place: Workplace): Promise<void> {
    for (let portion; (portion = this.#waiting.shift());) {
      const { partition, path, bytes } = portion;
      this.#partition = partition;
      const child = new Child(this.#command, place, this.#cutter);
      for (let position = 0; position < bytes; position += FEED_BYTES) {
        const piece = this.#piece.subarray(0, bytes - position);
        readScratch(path, piece, position);
        await (position + FEED_BYTES < bytes ? child.write(piece) : child.finish(piece));
      }
      removeScratchFile(path);
    }
  }
}
