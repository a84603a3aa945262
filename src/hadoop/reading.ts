// The commands of `hadoop fs` that print files.
import { createReadStream } from "node:fs";
import { KIB, MIB } from "../core/units.ts";
import { unpackedChunks } from "../input/decode.ts";
import { describeFile } from "../input/list.ts";
import { hasForeignCodec } from "../input/signature.ts";
import type { FsCommand } from "./call.ts";
import { IS_FOLDER, type Item } from "./item.ts";

/** How a SequenceFile and an Avro file begin, up to the byte that gives the version. */
const BINARY_RECORDS = /^(5345510[1-6]|4f626a01)/;
const MARK_BYTES = 4;

/** `end` is the last byte to read. */
export function contentOf(item: Item, range?: { start?: number; end?: number }): AsyncIterable<Buffer> {
  return createReadStream(item.file, { highWaterMark: MIB, ...range });
}

async function* textOf(item: Item): AsyncIterable<Buffer> {
  if (hasForeignCodec(item.path)) throw item.error("Snappy, LZ4 and LZO are not supported");
  let isFirst = true;
  for await (const chunk of unpackedChunks({ ...describeFile(item.path, undefined), maxInflatedBytes: Infinity })) {
    if (isFirst && BINARY_RECORDS.test(chunk.toString("hex", 0, MARK_BYTES)))
      throw item.error("SequenceFiles and Avro files are not supported");
    isFirst = false;
    yield chunk;
  }
}

function printing(usage: string, most: number, read: (item: Item) => AsyncIterable<Buffer>): FsCommand {
  return {
    usage,
    least: 1,
    most,
    async run(call) {
      await call.each(await call.existing(), async (item) => {
        if (item.isFolder) throw item.error(IS_FOLDER);
        for await (const chunk of read(item)) await call.write(chunk);
      });
    },
  };
}

export const cat = printing("[-ignoreCrc] <src> ...", Infinity, contentOf);
export const text = printing("[-ignoreCrc] <src> ...", Infinity, textOf);
export const head = printing("<file>", 1, (item) => contentOf(item, { end: KIB - 1 }));
export const tail = printing("<file>", 1, (item) => contentOf(item, { start: Math.max(0, item.bytes - KIB) }));
