import { defineJob } from "mapfold";

// One key gets every record, so its values must stream from disk.
export default defineJob({
  map: (line, emit) => emit("all", line),
  reduce(key, lines: Iterable<string>, emit) {
    let count = 0;
    let characters = 0;
    for (const line of lines) {
      count++;
      characters += line.length;
    }
    emit(key, [count, characters]);
  },
});
