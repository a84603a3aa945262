import type { Program } from "../../engine/task/program.ts";
import type { TaskContext } from "../../engine/task/task-context.ts";
import { kernel } from "../../kernels/kernel.ts";
import type { Pairs } from "../../shuffle/pairs.ts";
import { Aggregation } from "./aggregate.ts";
import { Child } from "./child.ts";
import { allocatePairs, LineCutter, LinePacker, partSink } from "./lines.ts";
import { createMapper } from "./mapper.ts";
import { restorePairs } from "./shuffle-keys.ts";
import type { StreamingSpec } from "./spec.ts";
import { Workplace } from "./workplace.ts";

async function reduce(spec: StreamingSpec, shuffled: Pairs, context: TaskContext): Promise<void> {
  const { reducer } = spec;
  const pairs = allocatePairs();
  const next = () => {
    const count = shuffled.next();
    context.counters.reduceInputGroups += kernel.countKeys(shuffled.shared, count);
    restorePairs(spec, shuffled, count, pairs);
    return count;
  };
  let count = next();
  if (reducer === undefined) {
    for (const write = partSink(context, spec.output, pairs); count > 0; count = next()) write(count);
    return;
  }
  const reduced = allocatePairs();
  const write = partSink(context, spec.output, reduced);
  if (reducer === "aggregate") {
    const aggregation = new Aggregation(pairs, reduced, write);
    for (; count > 0; count = next()) aggregation.add(count, spec.order ? undefined : shuffled);
    return aggregation.finish();
  }
  const packer = new LinePacker(reducer.stdin, pairs);
  const place = new Workplace(context, spec);
  // Hadoop runs the reducer of an empty partition too, but keeps nothing of it.
  const child = new Child(reducer, place, count > 0 ? new LineCutter(reducer, reduced, write) : undefined);
  for (; count > 0; count = next()) for (const piece of packer.pack(count)) await child.write(piece);
  await child.finish(packer.rest());
  place.finish();
}

export function load(spec: StreamingSpec): Program {
  return {
    createMapper: (context) => createMapper(context, spec),
    reduce: (shuffled, context) => reduce(spec, shuffled, context),
  };
}
