// Writes each distinct line once, sorted. The line is the key, and there is no value.
// Try: mapfold run examples/dedupe.ts examples/dedupe.txt
import { defineJob, first } from "mapfold";

export default defineJob({
  map: (line, emit) => emit(line),
  reduce: first,
});
