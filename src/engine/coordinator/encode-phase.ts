// Makes a Parquet file of the result's rows, on all workers.
//
// The rows are cut into pieces by their bytes alone, so the file is the same with any workers or memory. A column's
// type is known only once all pieces are seen. Each is encoded with what is known when its turn comes, and those that
// turn out to have another type are done again.
import { isDeepStrictEqual } from "node:util";
import { removeScratchFile } from "../../core/platform/file-system.ts";
import { totalBytes } from "../../core/sum.ts";
import { MIB } from "../../core/units.ts";
import { type Hint, joinSurveys, NO_CELLS, typeOf } from "../../output/parquet/column-types.ts";
import type { EncodedRows } from "../../output/parquet/spec.ts";
import { columnShapes, type ResultShape } from "../../output/shape.ts";
import { copyScratch, type Sink } from "../../output/sink.ts";
import type { StoredRows } from "../../output/stored-rows.ts";
import type { RunningJob } from "./running-job.ts";

/** The smallest worker has room for a piece. The first few are smaller, so that a short result uses several cores. */
const PIECE_BYTES = 8 * MIB;
const FIRST_PIECES = 8;
const FIRST_PIECE_BYTES = 2 * MIB;

interface Piece {
  start: number;
  end: number;
  encoded?: EncodedRows;
}

function cutIntoPieces(rows: StoredRows): Piece[] {
  const pieces: Piece[] = [];
  for (let { start } = rows; start < rows.end; start = pieces.at(-1)!.end)
    pieces.push({ start, end: rows.rowEnd(start + (pieces.length < FIRST_PIECES ? FIRST_PIECE_BYTES : PIECE_BYTES)) });
  return pieces;
}

function hintsOf(shape: ResultShape | undefined, columnCount: number): Hint[] {
  return columnShapes(shape, columnCount).map(
    ({ key, value }) => value?.kind ?? (key?.kind === "number" ? "exact" : key?.kind === "time" ? "time" : "any"),
  );
}

export async function runEncodePhase(job: RunningJob, rows: StoredRows, shape: ResultShape | undefined, sink: Sink) {
  const { pool, tracker, signal } = job;
  const hints = hintsOf(shape, rows.names.length);
  let surveys = hints.map(() => NO_CELLS);
  const encodeAll = (pieces: Piece[]) => {
    const waiting = pieces.values();
    const keepEncoding = async () => {
      for (const piece of waiting) {
        const { start, end, encoded: outdated } = piece;
        if (outdated) removeScratchFile(outdated.path);
        const encoded = await pool.run({ kind: "encode", rows: { path: rows.path, start, end, hints, surveys } });
        surveys = surveys.map((known, column) => joinSurveys(known, encoded.surveys[column]));
        piece.encoded = { ...encoded, surveys: [] };
      }
    };
    return Promise.all(Array.from({ length: pool.size }, keepEncoding));
  };

  tracker.beginPhase("encode", rows.end - rows.start);
  const pieces = cutIntoPieces(rows);
  // The library loads while the workers encode.
  const [, { footerOf, MAGIC }] = await Promise.all([encodeAll(pieces), import("../../output/parquet/footer.ts")]);
  const types = surveys.map((survey, column) => typeOf(survey, hints[column]));
  const hasTheseTypes = ({ encoded }: Piece) =>
    encoded!.groups.every(({ chunks }) => chunks.every(({ type }, column) => isDeepStrictEqual(type, types[column])));
  await encodeAll(pieces.filter((piece) => !hasTheseTypes(piece)));

  tracker.beginPhase("commit");
  // A long file's footer needs the memory that the workers had.
  const closed = pool.close();
  await sink.write(MAGIC);
  const buffer = Buffer.allocUnsafe(MIB);
  const encoded = pieces.map((piece) => piece.encoded!);
  for (const { path, groups } of encoded) {
    signal.throwIfAborted();
    await copyScratch(path, totalBytes(groups.flatMap(({ chunks }) => chunks)), sink, buffer);
  }
  await closed;
  const groups = encoded.flatMap((each) => each.groups);
  await sink.write(footerOf(rows.names, types, groups));
}
