import { defineJob, sum } from "mapfold";

export default defineJob({
  format: "csv",
  map: ({ user, amount }, emit) => emit(user, Math.round(100 * Number(amount))),
  reduce: sum,
});
