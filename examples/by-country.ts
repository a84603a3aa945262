// Sends pairs to parts by their key, unchanged: with no reduce, every pair is written.
// Try: mapfold run examples/by-country.ts -o out examples/by-country.txt
import { defineJob } from "mapfold";

export default defineJob({
  format: "kv",
  map: ({ key, value }, emit) => emit(key, value),
  reducers: 3,
  partition: (country) => (country === "中国" ? 0 : country === "美国" ? 1 : 2),
});
