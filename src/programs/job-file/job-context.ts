import type { CountersBefore } from "../../core/schedule.ts";
import type { CounterTotals } from "../../core/user-counters.ts";
import { excerpt } from "../../core/wording.ts";
import { PART } from "../../engine/task/task.ts";
import type { Context, Emit, JobCounters } from "../../job/types.ts";

/** What the user gives a job for its context. */
export type Given = Pick<Context, "params" | "data">;

/** What a context needs from whoever runs the job. */
export interface ContextHost extends Given {
  phase: Context["phase"];
  countersBefore?: CountersBefore;
  partition: number;
  /** The current record. Only where `map` reads the input. */
  record?: { file(): string; offset(): number; reject(reason: string): void };
  count(name: string, amount: number): void;
  openOutput(name: string): Emit;
}

export function noRecordToReject(): TypeError {
  return new TypeError("context.reject is for input records, so only map can call it, and in a chain only the first");
}

/** Without it, a test such as `counters.changed === 0` would fail just when nothing has changed. */
const ZERO_FOR_ANY_NAME: object = new Proxy(
  {},
  { get: (plain, name) => (typeof name === "symbol" || name in plain ? Reflect.get(plain, name) : 0) },
);

export function countersForJob(totals: CounterTotals = {}): JobCounters {
  return Object.freeze(Object.setPrototypeOf({ ...totals }, ZERO_FOR_ANY_NAME));
}

export function createContext(host: ContextHost): Context {
  const { phase, params, data, partition, record } = host;
  const outputs = new Map<string, { emit: Emit }>();
  return {
    phase,
    params,
    data,
    counters: countersForJob(host.countersBefore?.all),
    previousCounters: countersForJob(host.countersBefore?.latest),
    partition,
    get file() {
      return record?.file() ?? "";
    },
    get offset() {
      return record?.offset() ?? 0;
    },
    count(name, amount = 1) {
      if (typeof name !== "string" || !Number.isFinite(amount))
        throw new TypeError("context.count needs a name and a finite number");
      host.count(name, amount);
    },
    reject(reason) {
      if (!record) throw noRecordToReject();
      record.reject(excerpt(String(reason)));
    },
    output(name) {
      let output = outputs.get(name);
      if (output) return output;
      // The name often comes from the data, and becomes a file name.
      if (typeof name !== "string" || !/^[A-Za-z0-9]{1,100}$/.test(name) || name.toLowerCase() === PART) {
        throw new TypeError(
          `an output's name must be up to 100 ASCII letters and digits, other than "${PART}", and "${excerpt(String(name))}" is not`,
        );
      }
      outputs.set(name, (output = { emit: host.openOutput(name) }));
      return output;
    },
  };
}
