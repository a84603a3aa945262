// Ten times the input must take at most twelve times as long, under a cap far below its size.
import { duckdb, mapfold, shell } from "../programs.mjs";
import * as sql from "../queries.mjs";

const memoryCap = "1G";
const SCALE = 10;
const MOST_TIME_FACTOR = 12;

function scaled(input, args, witness) {
  const command = mapfold(...args, "--memory", memoryCap);
  return {
    name: args[0],
    input,
    scale: SCALE,
    subject: { ...command, once: true },
    rivals: [{ ...command, name: "a tenth of the input", scale: 1, otherOutput: true }],
    witness,
    target: 1 / MOST_TIME_FACTOR,
    memoryCap,
  };
}

/** The inputs of each row are deleted after it. At its peak, a sort has both inputs, its spills and its output. */
export const diskPerInputByte = 1 + SCALE * 3.5;

export const rows = [
  scaled("text", ["wordcount", "--words", "ascii"], duckdb(sql.ASCII_WORD_COUNT)),
  scaled("access", ["group", "--by", "path", "--agg", "count,sum:bytes"], duckdb(sql.BYTES_BY_PATH)),
  scaled("records", ["sort"], shell("Unix", [], `sort -S 2G "$1"`)),
];
