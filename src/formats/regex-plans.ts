// The plans of a step's regular expressions travel with its ReadSpec, where scanners and operators both find them.
import { planRegex, type RegexPlan } from "../core/regex/plan.ts";
import type { InputFormats, ReadSpec } from "./spec.ts";

/** `others` are the expressions that the step uses besides those of the spec. */
export async function withRegexPlans(spec: ReadSpec, others: readonly string[] = []): Promise<ReadSpec> {
  const all = [spec.regex ?? [], spec.recordStart ?? [], spec.greps ?? [], others].flat();
  return all.length === 0 ? spec : { ...spec, regexPlans: await Promise.all([...new Set(all)].map(planRegex)) };
}

/** Inputs that share a spec go on sharing it. */
export async function plannedFormats(formats: InputFormats, others?: readonly string[]): Promise<InputFormats> {
  const planned = new Map<ReadSpec, ReadSpec>();
  for (const { spec } of formats) if (!planned.has(spec)) planned.set(spec, await withRegexPlans(spec, others));
  const [first, ...rest] = formats.map((format) => ({ ...format, spec: planned.get(format.spec)! }));
  return [first, ...rest];
}

/** An expression that was not planned is left to V8. */
export function regexPlanOf({ regexPlans }: ReadSpec, written: string): RegexPlan {
  return regexPlans?.find((plan) => plan.written === written) ?? { written };
}
