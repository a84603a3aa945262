// The most requested paths, in two steps: count them, then rank the counts.
// Try: mapfold run examples/top-paths.ts -D n=3 examples/access.log
import { chain, defineJob, type Emit, sum } from "mapfold";

export default chain(
  defineJob({
    format: "access",
    fields: { path: "text" },
    map: ({ path }, emit: Emit<string, number>) => emit(path, 1),
    reduce: sum,
  }),
  defineJob({
    // One group, in which the most hits come first and ties are in order of path.
    map: ([path, hits], emit: Emit<["all", number, string], string>) => emit(["all", hits, path], path),
    groupBy: 1,
    order: ["asc", "desc", "asc"],
    reduce(_all, paths, emit, context) {
      let left = Number(context.params.n ?? 10);
      for (const path of paths) {
        if (left-- <= 0) break;
        emit(path, paths.key[1]);
      }
    },
  }),
);
