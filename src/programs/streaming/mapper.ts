import type { MapContext } from "../../engine/task/map-context.ts";
import type { Mapper } from "../../engine/task/program.ts";
import type { MapTask } from "../../engine/task/task.ts";
import { RECORDS } from "../../formats/rows.ts";
import type { RecordReader } from "../../input/reader.ts";
import { copyColumn, setCell } from "../../kernels/columns.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocate, BATCH_ROWS } from "../../kernels/memory.ts";
import { Child } from "./child.ts";
import { Combiner } from "./combiner.ts";
import { allocatePairs, LineCutter, LinePacker, type PairColumns, pairCutter, partSink } from "./lines.ts";
import { Collector } from "./shuffle-keys.ts";
import type { StreamingSpec } from "./spec.ts";
import { Workplace } from "./workplace.ts";

const OFFSET_BYTES = 24;

/** Returns a function that turns the batch's records into pairs, as the input format does. */
function inputFormat(
  { input, mapper }: StreamingSpec,
  { splits: [first], knownStart }: MapTask,
  reader: RecordReader,
  pairs: PairColumns,
): (count: number) => void {
  if (input) return pairCutter(input, RECORDS, pairs);
  const offsets = allocate(OFFSET_BYTES * BATCH_ROWS);
  const { rows } = reader;
  // A file's first line begins at 0 even behind a byte-order mark.
  let begunInput = first.start === 0 && knownStart === undefined ? undefined : first.input.index;
  return (count) => {
    copyColumn(pairs.values, RECORDS, count);
    if (mapper?.stdin === "value") return;
    const isAtTop = reader.input!.index !== begunInput;
    begunInput = reader.input!.index;
    for (let row = 0, at = offsets; row < count; row++, at += OFFSET_BYTES) {
      setCell(pairs.keys, row, at, kernel.writeCount(at, isAtTop && row === 0 ? 0 : rows.offsetOf(row)) - at);
    }
  };
}

export function createMapper(context: MapContext, spec: StreamingSpec): Mapper {
  const reader = context.read([], "none");
  const { mapper: command } = spec;
  const read = allocatePairs();
  const mapped = command ? allocatePairs() : read;
  const toPairs = inputFormat(spec, context.task, reader, read);
  const combiner = spec.combiner && new Combiner(context, spec, spec.combiner);
  const collector =
    context.partitions > 0
      ? new Collector(context, spec, mapped, combiner && { share: 0.5, drain: combiner.drain })
      : undefined;
  const sink = collector?.add ?? partSink(context, spec.output, mapped);
  const emit = (count: number) => {
    context.counters.mapOutputRecords += count;
    sink(count);
  };
  const packer = command && new LinePacker(command.stdin, read);
  const cutter = command && new LineCutter(command, mapped, emit);
  collector?.open();
  combiner?.collector.open();
  let place: Workplace;
  let child: Child | undefined;
  return {
    reader,
    start() {
      place = new Workplace(context, spec);
      child = command && new Child(command, place, cutter);
    },
    async map() {
      const { count } = reader.rows;
      toPairs(count);
      if (!child) emit(count);
      else for (const piece of packer!.pack(count)) await child.write(piece);
      await combiner?.catchUp(place);
    },
    async finish() {
      await child?.finish(packer!.rest());
      collector?.flush();
      await combiner?.catchUp(place);
      combiner?.collector.flush();
      place.finish();
    },
  };
}
