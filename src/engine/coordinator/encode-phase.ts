// Makes a Parquet file of the result's rows, on all workers.
//
// The rows are cut into pieces by their bytes alone, so the file is the same with any workers or memory. A column's
// type is known only once all pieces are seen. Each is encoded with what is known when its turn comes, and those that
// turn out to have another type are done again. Since that is rare, the file is filled meanwhile.
import { isDeepStrictEqual } from "node:util";
import { removeScratchFile } from "../../core/platform/file-system.ts";
import { totalBytes } from "../../core/sum.ts";
import { clamp, MIB } from "../../core/units.ts";
import { type ColumnType, type Hint, joinSurveys, NO_CELLS, typeOf } from "../../output/parquet/column-types.ts";
import { footerOf } from "../../output/parquet/footer.ts";
import { type EncodedRows, MAGIC } from "../../output/parquet/spec.ts";
import { columnShapes, type ResultShape } from "../../output/shape.ts";
import { copyScratch, type FileSink } from "../../output/sink.ts";
import type { StoredRows } from "../../output/stored-rows.ts";
import type { RunningJob } from "./running-job.ts";

/** The smallest worker has room for a piece. */
const PIECE_BYTES = 8 * MIB;
/** A short result is cut into 2, 4 or 8 smaller pieces of one size, so that several cores share it evenly. */
const MAX_SMALL_PIECES = 8;
const LEAST_PIECE_BYTES = MIB;
/** The footer of more chunks needs the memory that the workers had. */
const SHORT_FOOTER_CHUNKS = 1000;

interface Piece {
  start: number;
  end: number;
  encoded?: EncodedRows;
}

function cutIntoPieces(rows: StoredRows): Piece[] {
  const bytes = rows.end - rows.start;
  const smallCount = clamp(2 ** Math.floor(Math.log2(bytes / LEAST_PIECE_BYTES)), 1, MAX_SMALL_PIECES);
  const pieceBytes = Math.min(PIECE_BYTES, Math.ceil(bytes / smallCount));
  const pieces: Piece[] = [];
  for (let { start } = rows; start < rows.end; start = pieces.at(-1)!.end)
    pieces.push({ start, end: rows.rowEnd(start + pieceBytes) });
  return pieces;
}

function hintsOf(shape: ResultShape | undefined, columnCount: number): Hint[] {
  return columnShapes(shape, columnCount).map(
    ({ key, value }) => value?.kind ?? (key?.kind === "number" ? "exact" : key?.kind === "time" ? "time" : "any"),
  );
}

function hasTypes({ groups }: EncodedRows, types: ColumnType[]): boolean {
  return groups.every(({ chunks }) =>
    chunks.every(({ type }, column) => !type || isDeepStrictEqual(type, types[column])),
  );
}

/** Gives each column that has no type yet the first that it has in these rows. */
function withTypesOf({ groups }: EncodedRows, known: ColumnType[]): ColumnType[] {
  const types = [...known];
  for (const { chunks } of groups) for (const [column, { type }] of chunks.entries()) if (type) types[column] ??= type;
  return types;
}

/** Moves encoded pieces into the file, in order, for as long as each column keeps the type that it had first. */
class PieceCopier {
  readonly #pieces: Piece[];
  readonly #sink: FileSink;
  readonly #signal: AbortSignal;
  readonly #buffer = Buffer.allocUnsafe(MIB);
  #copiedCount = 0;
  /** Of what is in the file. A column that has been empty so far has none. */
  #types: ColumnType[] = [];
  #copying: Promise<void>;

  constructor(pieces: Piece[], sink: FileSink, signal: AbortSignal) {
    this.#pieces = pieces;
    this.#sink = sink;
    this.#signal = signal;
    this.#copying = sink.write(MAGIC);
    this.#copying.catch(() => {});
  }

  async #copyReady(): Promise<void> {
    for (let encoded; (encoded = this.#pieces[this.#copiedCount]?.encoded); this.#copiedCount++) {
      const types = withTypesOf(encoded, this.#types);
      if (!hasTypes(encoded, types)) return;
      this.#types = types;
      this.#signal.throwIfAborted();
      const bytes = totalBytes(encoded.groups.flatMap(({ chunks }) => chunks));
      await copyScratch(encoded.path, bytes, this.#sink, this.#buffer);
    }
  }

  /** The pieces that are in the file. Their scratch files are gone. */
  get copied(): Piece[] {
    return this.#pieces.slice(0, this.#copiedCount);
  }

  /** It may be called at any time. Only the last call's result needs to be awaited. */
  catchUp(): Promise<void> {
    this.#copying = this.#copying.then(() => this.#copyReady());
    this.#copying.catch(() => {});
    return this.#copying;
  }
}

export async function runEncodePhase(
  job: RunningJob,
  rows: StoredRows,
  shape: ResultShape | undefined,
  sink: FileSink,
) {
  const { pool, tracker, signal } = job;
  const hints = hintsOf(shape, rows.names.length);
  const pieces = cutIntoPieces(rows);
  let surveys = hints.map(() => NO_CELLS);
  let copier = new PieceCopier(pieces, sink, signal);
  const encodeMissing = async () => {
    const waiting = pieces.filter(({ encoded }) => !encoded).values();
    const keepEncoding = async () => {
      for (const piece of waiting) {
        const { start, end } = piece;
        const encoded = await pool.run({ kind: "encode", rows: { path: rows.path, start, end, hints, surveys } });
        surveys = surveys.map((known, column) => joinSurveys(known, encoded.surveys[column]));
        piece.encoded = { ...encoded, surveys: [] };
        void copier.catchUp();
      }
    };
    await Promise.all(Array.from({ length: pool.budget.workers }, keepEncoding));
    await copier.catchUp();
  };

  tracker.beginPhase("encode", rows.end - rows.start);
  await encodeMissing();
  const types = surveys.map((survey, column) => typeOf(survey, hints[column]));
  for (const piece of pieces.filter(({ encoded }) => !hasTypes(encoded!, types))) {
    removeScratchFile(piece.encoded!.path);
    piece.encoded = undefined;
  }
  if (copier.copied.some(({ encoded }) => !encoded)) {
    for (const piece of copier.copied) piece.encoded = undefined;
    await sink.clear();
    copier = new PieceCopier(pieces, sink, signal);
  }
  await encodeMissing();

  tracker.beginPhase("commit");
  const groups = pieces.flatMap(({ encoded }) => encoded!.groups);
  const closing = pool.close();
  if (groups.length * types.length > SHORT_FOOTER_CHUNKS) await closing;
  await sink.write(footerOf(rows.names, types, groups));
}
