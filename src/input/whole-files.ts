// Reads each input as one record. The split at an input's start owns it, and the input's other splits have nothing.
import { dropGarbageOf } from "../core/garbage.ts";
import { ShortOfRoom } from "../core/limits.ts";
import { formatSize, MIB } from "../core/units.ts";
import { RECORDS } from "../formats/rows.ts";
import { setCell } from "../kernels/columns.ts";
import { RECORD_ROOM } from "../kernels/memory.ts";
import type { Input, Split } from "./input.ts";
import type { ReaderOptions } from "./reader-options.ts";
import { RecordReader } from "./reader.ts";
import { openSource, type Source } from "./source.ts";

const FIRST_LINE = { line: 1, relative: false };
/** An input whose size is not known beforehand is read in pieces of this size. */
const PIECE_BYTES = MIB / 16;

export class WholeFileReader extends RecordReader {
  /** The content of the batch's one record. It is the job's to keep. */
  content: Buffer = Buffer.alloc(0);
  readonly #options: ReaderOptions;
  #isDue = false;

  constructor(options: ReaderOptions) {
    super(options);
    this.#options = options;
  }

  /** No record begins anywhere after an input's first. */
  override get position(): number {
    return this.#isDue ? 0 : Infinity;
  }

  override placeOf() {
    return FIRST_LINE;
  }

  override async open({ input, start }: Split): Promise<void> {
    this.input = input;
    this.rows.file = input.name;
    this.#isDue = start === 0;
  }

  override async next(): Promise<boolean> {
    this.endBatch();
    if (!this.#isDue) return false;
    const { counters, heartbeat, maxRecordBytes, onBad, log } = this.#options;
    const opened = openSource(this.input!, heartbeat);
    const source = log?.followWhole(opened, this.input!) ?? opened;
    const content = await this.#contentOf(source, this.input!).finally(() => source.close());
    this.#isDue = false;
    counters.mapInputRecords++;
    if (!content) {
      onBad({
        reason: `the file is larger than --max-record (${formatSize(maxRecordBytes)})`,
        text: "",
        ...FIRST_LINE,
      });
      return false;
    }
    this.content = content;
    counters.inputBytes += content.length;
    heartbeat.advance(content.length);
    setCell(RECORDS, 0, 0, 0);
    this.rows.count = 1;
    return true;
  }

  /** Nothing if there is too much of it. A file takes the room of a record of its size, which keeps it under the cap. */
  async #contentOf(source: Source, { name, bytes, member }: Input): Promise<Buffer | undefined> {
    const { maxRecordBytes, heartbeat } = this.#options;
    const pieces: Buffer[] = [];
    const knownBytes = member?.zip?.bytes ?? bytes;
    for (let length = 0; ;) {
      const leastBytes = Math.max(length, knownBytes);
      if (leastBytes > maxRecordBytes) return undefined;
      if (leastBytes > RECORD_ROOM) throw new ShortOfRoom(`the file ${name}`, leastBytes);
      if (length === source.size) break;
      const piece = Buffer.allocUnsafeSlow(length < knownBytes && source.size ? knownBytes - length : PIECE_BYTES);
      const readBytes = await source.read(piece, length);
      if (readBytes === 0) break;
      pieces.push(readBytes === piece.length ? piece : Buffer.from(piece.subarray(0, readBytes)));
      length += readBytes;
      heartbeat.beat();
    }
    return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
  }

  override endBatch(): void {
    const { length } = this.content;
    this.content = Buffer.alloc(0);
    this.rows.count = 0;
    for (const { reason } of this.rows.bad.splice(0)) this.#options.onBad({ reason, text: "", ...FIRST_LINE });
    dropGarbageOf(length);
  }
}
