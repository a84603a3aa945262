import { defineJob } from "mapfold";

// Each row crosses the shuffle as an object.
export default defineJob({
  format: "csv",
  map: (row, emit) => emit(row.user, row),
  stateless: true,
  reduce(user, rows: Iterable<Record<string, string>>, emit) {
    let items = 0;
    for (const row of rows) items += Number(row.quantity);
    emit(user, items);
  },
});
