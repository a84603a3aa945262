import { excerpt } from "../../core/wording.ts";
import { PART } from "../../engine/task/task.ts";
import type { Context, Emit } from "../../job/types.ts";

/** What a context needs from whoever runs the job. */
export interface ContextHost {
  phase: Context["phase"];
  params: Record<string, string>;
  partition: number;
  /** The current record. Only where `map` reads the input. */
  record?: { file(): string; offset(): number; reject(reason: string): void };
  count(name: string, amount: number): void;
  openOutput(name: string): Emit;
}

export function noRecordToReject(): TypeError {
  return new TypeError("context.reject is for input records, so only map can call it, and in a chain only the first");
}

export function createContext(host: ContextHost): Context {
  const { phase, params, partition, record } = host;
  const outputs = new Map<string, { emit: Emit }>();
  return {
    phase,
    params,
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
