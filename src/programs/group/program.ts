import type { Program } from "../../engine/task/program.ts";
import { GroupMapper } from "./mapper.ts";
import type { GroupSpec } from "./plan.ts";
import { GroupReducer } from "./reducer.ts";

export function load(spec: GroupSpec): Program {
  const { query, by } = spec;
  return {
    createMapper: (context) => new GroupMapper(context, spec),
    reduce(pairs, context) {
      const out = context.output();
      const reducer = new GroupReducer(context, spec);
      reducer.reduce(pairs);
      context.counters.reduceInputGroups = out.rowCount;
      // Hadoop's hash of an empty key is 1.
      const ownsOnlyRow = by.length === 0 && !query.route && context.task.part === 1 % context.task.step.reducers;
      if (ownsOnlyRow && out.rowCount === 0) reducer.writeEmptyGroup();
    },
    groupBytes(key) {
      let end = 0;
      for (let field = 0; field < by.length && end < key.length; field++) end = key.indexOf(0, end) + 1 || key.length;
      return end;
    },
  };
}
