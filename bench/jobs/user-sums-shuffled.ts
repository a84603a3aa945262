import { defineJob } from "mapfold";

// The result of user-sums.ts, with every pair crossing the shuffle.
export default defineJob({
  format: "csv",
  map: ({ user, amount }, emit) => emit(user, Math.round(100 * Number(amount))),
  stateless: true,
  reduce(user, amounts: Iterable<number>, emit) {
    let cents = 0;
    for (const amount of amounts) cents += amount;
    emit(user, cents);
  },
});
