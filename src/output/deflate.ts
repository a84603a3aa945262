import { promisify } from "node:util";
import { createDeflate } from "node:zlib";
import type { Sink } from "./sink.ts";

/** Writes one zlib stream, as Hadoop's default codec does. */
export function deflateSink(sink: Sink): Sink {
  const compressed: Buffer[] = [];
  const deflate = createDeflate().on("data", (chunk) => compressed.push(chunk));
  const pass = () => sink.write(Buffer.concat(compressed.splice(0)));
  return {
    async write(bytes) {
      await promisify<Uint8Array, void>(deflate.write).call(deflate, bytes);
      await pass();
    },
    async end() {
      await new Promise((resolve, reject) => deflate.on("end", resolve).on("error", reject).end());
      await pass();
      await sink.end();
    },
  };
}
