// Joins two tables of any size on the reduce side: each order, with the name of its user.
// Try: mapfold run examples/join.ts --input users=examples/join-users.csv --input orders=examples/join-orders.csv
import { defineJob } from "mapfold";

export default defineJob({
  // Values come in the order of the inputs, so a user's name precedes the orders, and nothing else is held in memory.
  inputs: {
    users: {
      format: "csv",
      fields: { user: "text", name: "text" },
      map: ({ user, name }, emit) => emit(user, { name }),
    },
    orders: {
      format: "csv",
      fields: { user: "text", order: "text", amount: "text" },
      map: ({ user, order, amount }, emit) => emit(user, { order, amount }),
    },
  },
  reduce(user, rows, emit, context) {
    let name: string | undefined;
    for (const row of rows) {
      if ("name" in row) name = row.name;
      else if (name === undefined) context.count("orders with no user");
      else emit(user, { name, ...row });
    }
  },
  columns: ["user", "name", "order", "amount"],
  stateless: true,
});
