// Totals each user's sales, in parts chosen by the value rather than the key.
// Try: mapfold run examples/sales-by-sex.ts -o out examples/sales-by-sex.csv
import { defineJob, type Emit } from "mapfold";

export default defineJob({
  format: "csv",
  fields: { user: "text", sex: "text", amount: "number" },
  map(sale, emit: Emit<string, { sex: string; cents: number }>) {
    // Whole cents add up exactly. A missing amount is NaN.
    emit(sale.user, { sex: sale.sex, cents: Math.round(sale.amount * 100) || 0 });
  },
  reducers: 3,
  partition: (_user, sale) => (sale.sex === "男" ? 0 : sale.sex === "女" ? 1 : 2),
  reduce(user, sales, emit) {
    let sex = "";
    let cents = 0;
    for (const sale of sales) {
      sex = sale.sex;
      cents += sale.cents;
    }
    emit(user, [sex, (cents / 100).toFixed(2)]);
  },
  stateless: true,
});
