// Hadoop's file systems, through the JVM beside this process. See driver/HadoopFiles.java.
import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { appendToScratch } from "../core/files.ts";
import { MIB } from "../core/units.ts";
import type { Chunks } from "../input/chunks.ts";
import { SAMPLE_BYTES, samplePositions } from "../input/fingerprint.ts";
import type { Sink } from "../output/sink.ts";
import type { Call } from "./message.ts";

export const PIECE_BYTES = MIB;

export interface StoredFile {
  /** With its scheme, and not escaped. */
  path: string;
  bytes: number;
}

export interface FileStatus extends StoredFile {
  /** Where a mount leads. */
  realPath: string;
  isFolder: boolean;
  modifiedMs: number;
}

export class HadoopFiles {
  readonly #call: Call;

  constructor(call: Call) {
    this.#call = call;
  }

  /** The full path of a name, which need not exist. */
  async locate(name: string): Promise<string> {
    return (await this.#call({ op: "locate", path: name })).fields.path;
  }

  async find(path: string): Promise<FileStatus | undefined> {
    return (await this.#call({ op: "find", path })).fields.files[0];
  }

  async list(folder: string): Promise<FileStatus[]> {
    return (await this.#call({ op: "list", path: folder })).fields.files;
  }

  async makeFolder(path: string): Promise<void> {
    await this.#call({ op: "make", path });
  }

  async move(path: string, to: string): Promise<void> {
    await this.#call({ op: "move", path, to });
  }

  async remove(path: string): Promise<void> {
    await this.#call({ op: "remove", path });
  }

  /** Gives fewer bytes only at the file's end. On the driver, reads that are `alone` run side by side. */
  async read(file: StoredFile, position: number, most: number, alone?: true): Promise<Buffer> {
    const bytes = Math.min(most, file.bytes - position);
    return bytes > 0
      ? (await this.#call({ op: "read", path: file.path, position, bytes, alone })).body
      : Buffer.alloc(0);
  }

  /** What the file's fingerprint is made of. */
  async samples(file: StoredFile, alone?: true): Promise<Buffer[]> {
    const samples = [];
    for (const position of samplePositions(file.bytes))
      samples.push(Buffer.from(await this.read(file, position, SAMPLE_BYTES, alone)));
    return samples;
  }

  async *chunks(file: StoredFile): Chunks {
    for (let position = 0; position < file.bytes; position += PIECE_BYTES)
      yield await this.read(file, position, PIECE_BYTES);
  }

  /** One file can be open at a time. */
  async create(path: string): Promise<Sink> {
    await this.#call({ op: "create", path });
    return {
      write: async (bytes) => void (await this.#call({ op: "write", path }, bytes)),
      end: async () => void (await this.#call({ op: "close", path })),
    };
  }

  /** Writes a file under a name of its own, so that no two attempts at a task meet. */
  async store(folder: string, fill: (write: Sink["write"]) => Promise<void>): Promise<StoredFile> {
    const file = { path: `${folder}/${randomUUID()}`, bytes: 0 };
    const sink = await this.create(file.path);
    await fill((bytes) => {
      file.bytes += bytes.length;
      return sink.write(bytes);
    });
    await sink.end();
    return file;
  }

  upload(localPath: string, folder: string): Promise<StoredFile> {
    return this.store(folder, async (write) => {
      for await (const chunk of createReadStream(localPath, { highWaterMark: PIECE_BYTES })) await write(chunk);
    });
  }

  async download(file: StoredFile, localPath: string): Promise<void> {
    for await (const chunk of this.chunks(file)) appendToScratch(localPath, chunk);
  }
}
