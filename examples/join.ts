// Joins two tables of any size on the reduce side: each order, with the name of its user.
// Try: mapfold run examples/join.ts examples/join-orders.csv examples/join-users.csv
import { defineJob, type Emit } from "mapfold";

const USER = 0;
const ORDER = 1;

export default defineJob({
  format: "csv",
  map(row, emit: Emit<[user: string, side: number], string[]>) {
    if ("order" in row) emit([row.user, ORDER], [row.order, row.amount]);
    else emit([row.user, USER], [row.name]);
  },
  // A user's row sorts before the orders, so nothing but the name is held in memory.
  groupBy: 1,
  reduce(user, rows, emit, context) {
    let name: string | undefined;
    for (const cells of rows) {
      if (rows.key[1] === USER) name = cells[0];
      else if (name === undefined) context.count("orders with no user");
      else emit(user, [name, ...cells]);
    }
  },
  stateless: true,
});
