// For each word, the files that have it and how often.
// Try: mapfold run examples/inverted-index.ts examples/inverted-index
import { basename } from "node:path";
import { chain, defineJob, type Emit, sum } from "mapfold";

export default chain(
  defineJob({
    map(line, emit: Emit<[word: string, file: string], number>, { file }) {
      for (const word of line.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []) emit([word, file], 1);
    },
    reduce: sum,
  }),
  defineJob({
    map: ([[word, file], times], emit: Emit<string, string>) => emit(word, `${basename(file)}:${times}`),
    reduce: (word, places, emit) => emit(word, [...places].join(" ")),
    stateless: true,
  }),
);
