// Makes archives with libraries, and reads their members without a job.
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { type Header, pack } from "tar-stream";
import { ZipFile } from "yazl";
import { decodedChunks } from "../../src/input/decode.ts";
import { listGroups } from "../../src/input/list.ts";

export type Packed = [name: string, content: string | Uint8Array, header?: Partial<Header>];

export const MODIFIED = new Date("2021-06-01T12:00:00Z");

export function tarOf(files: Packed[]): Promise<Buffer> {
  const tar = pack();
  for (const [name, content, header] of files) tar.entry({ name, mtime: MODIFIED, ...header }, content);
  tar.finalize();
  return buffer(tar as AsyncIterable<Buffer>);
}

export function zipOf(files: Packed[], { compress = true, forceZip64Format = false } = {}): Promise<Buffer> {
  const zip = new ZipFile();
  for (const [name, content] of files)
    zip.addBuffer(Buffer.from(content), name, { mtime: MODIFIED, compress, forceZip64Format });
  zip.end({ forceZip64Format, comment: "" });
  return buffer(zip.outputStream);
}

export const PACKERS = {
  tar: tarOf,
  tgz: async (files: Packed[]) => gzipSync(await tarOf(files)),
  zip: zipOf,
  stored: (files: Packed[]) => zipOf(files, { compress: false }),
  zip64: (files: Packed[]) => zipOf(files, { forceZip64Format: true }),
  "zip.gz": async (files: Packed[]) => gzipSync(await zipOf(files)),
};

/** The text of each input that a file stands for, by name and in input order. */
export async function membersOf(path: string, scratch: string, memoryBytes = 2 ** 30) {
  const stop = new AbortController();
  try {
    const unpacking = { scratch: () => scratch, memoryBytes, signal: stop.signal };
    const { inputs, deferred, notices } = await (await listGroups([[path]], undefined, unpacking)).unpacked();
    const texts: [name: string, text: string][] = [];
    for (const input of inputs) {
      let text = "";
      for await (const chunk of decodedChunks(input, undefined, deferred?.get(input.index)?.()))
        text += chunk.toString("latin1");
      texts.push([input.name.slice(path.length + 1), text]);
    }
    return { texts, inputs: [...inputs], notices };
  } finally {
    stop.abort();
  }
}
