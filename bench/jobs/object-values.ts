import { defineJob } from "mapfold";
import { REQUEST } from "./request.ts";

// Nothing is combined on the map side: an object for each line crosses the shuffle.
export default defineJob({
  map(line, emit) {
    const [, path, status, bytes] = REQUEST.exec(line)!;
    emit(path, { status: Number(status), bytes: Number(bytes) || 0 });
  },
  stateless: true,
  reduce(path, hits: Iterable<{ status: number; bytes: number }>, emit) {
    let servedBytes = 0;
    for (const { status, bytes } of hits) if (status < 400) servedBytes += bytes;
    emit(path, servedBytes);
  },
});
