// TF-IDF: how telling each word is for each file. That is its share of the file's words, times the logarithm of the
// number of files over the number of those that have it.
// Try: mapfold run examples/tf-idf.ts examples/inverted-index
import { chain, defineJob, type Emit } from "mapfold";

type Use = { file: string; share: number };

export default chain(
  defineJob({
    format: "file",
    map({ name, bytes }, emit: Emit<string, Use>, context) {
      const text = bytes.toString().toLowerCase();
      const words = text.match(/[\p{L}\p{N}]+/gu) ?? [];
      const counts = new Map<string, number>();
      for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
      for (const [word, count] of counts) emit(word, { file: name, share: count / words.length });
      context.count("files");
    },
    reducers: 0,
  }),
  // The number of files is known only once the first step has ended.
  defineJob({
    map: ([word, use], emit: Emit<string, Use>) => emit(word, use),
    reduce(word, values, emit, context) {
      const uses = [...values];
      const rarity = Math.log(context.counters.files / uses.length);
      for (const { file, share } of uses) emit(word, { file, weight: share * rarity });
    },
    columns: ["word", "file", "weight"],
    stateless: true,
  }),
);
