// Cleans rows of name,age,gender and keeps the first of each name.
// Try: mapfold run examples/clean-people.ts examples/clean-people.txt
import { defineJob, first } from "mapfold";

export default defineJob({
  map(line, emit, context) {
    const cells = line.split(",");
    if (cells.length < 3) return context.count("short row");

    const name = cells[0].replace(/[^a-zA-Z0-9]/g, "");
    const digits = cells[1].replace(/\D/g, "");
    const gender = cells[2].replace(/\s/g, "").toLowerCase();
    if (!name) return context.count("no name");
    if (!digits) return context.count("no age");
    if (/^\D*-\s*\d/.test(cells[1]) || Number(digits) === 0) return context.count("age not positive");

    emit(name, [digits.replace(/^0+/, ""), gender]);
  },
  reduce: first,
});
