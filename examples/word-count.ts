// Counts words. Try: mapfold run examples/word-count.ts examples/word-count.txt
import { defineJob, sum } from "mapfold";

export default defineJob({
  map(line, emit) {
    const text = line.replace(/[^a-zA-Z0-9 \t\v\f]/g, "").toLowerCase();
    for (const word of text.match(/[a-z0-9]+/g) ?? []) emit(word, 1);
  },
  reduce: sum,
  reducers: 4,
});
