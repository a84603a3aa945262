import { defineJob, sum } from "mapfold";
import { REQUEST } from "./request.ts";

export default defineJob({
  map(line, emit) {
    const [, path, , bytes] = REQUEST.exec(line)!;
    emit(path, Number(bytes) || 0);
  },
  reduce: sum,
});
