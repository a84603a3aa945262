// Counts words. Try: mapfold run examples/word-count.ts examples/word-count.txt
import { defineJob, sum } from "mapfold";

const SPACE = 0x20;

export default defineJob({
  map(line, emit) {
    const text = line.replace(/[^a-zA-Z0-9 \t\v\f]/g, "").toLowerCase();
    // text.split(/\s+/) would do too, but this loop finds the words sooner.
    for (let start = 0, end = 0; start < text.length; start = ++end) {
      while (end < text.length && text.charCodeAt(end) > SPACE) end++;
      if (end > start) emit(text.slice(start, end), 1);
    }
  },
  reduce: sum,
  reducers: 4,
});
