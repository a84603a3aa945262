// What the logs of load balancers and stores have in common: shapes of values, and fields that follow from others.
import { kernel } from "../../kernels/kernel.ts";
import { LAST_STEP, stepOf } from "../access/log-format.ts";
import * as shapes from "../access/shapes.ts";
import { parseNginxFormat } from "../access/variables.ts";
import type { Derivation } from "../layout.ts";
import { UNWANTED } from "../rows.ts";
import type { TemplateStep } from "../template.ts";

/** The shapes of a line's values. The first entry whose names match counts; others are quoted text, or one word. */
export type Shapes = readonly [names: RegExp, shape: shapes.ShapeBefore][];

/** It has no quote, so that the rest of a quoted value can't pass for it. */
export const bareWord = shapes.runOf("one word", /[^ "]/);
/** Proxies write -1 for what never happened, and + before what was still going on. */
export const signed = shapes.runOf("a number", /[\d.+-]/);

/** The names in a line that is written as nginx's `log_format` is. */
export function namesIn(line: string): string[] {
  return line.match(/(?<=\$)\w+/g)!;
}

/** A step for each value of such a line. It may end anywhere from `firstOptional` on, and may have further values. */
export function stepsOf(line: string, table: Shapes, firstOptional?: string): TemplateStep[] {
  const { variables } = parseNginxFormat(line);
  const optionalFrom = firstOptional === undefined ? Infinity : namesIn(line).indexOf(firstOptional);
  const steps = variables.map(({ name, text }, index) => {
    const shape = table.find(([names]) => names.test(name))?.[1] ?? (text[0] === '"' ? shapes.quoted : bareWord);
    const mayLack = index >= optionalFrom;
    return stepOf(
      { name, text, shape },
      { joinsSpaces: true, after: variables[index - 1]?.text ?? "", mayEnd: mayLack, mayLack },
    );
  });
  return line.endsWith('"') ? [...steps, LAST_STEP] : steps;
}

/** Cuts `address:port`. */
export function endpointParts(from: string, ...fields: [address: string, port?: string]): Derivation {
  return {
    from,
    fields: fields as string[],
    fill: (count, endpoints, addresses, ports = UNWANTED) => kernel.splitPorts(count, endpoints, addresses, ports),
  };
}

/** For URLs that may begin with their scheme and host. */
export function fullUrlParts(...host: [host?: string]): Derivation {
  return {
    from: "url",
    fields: ["path", "query", ...(host as string[])],
    fill(count, urls, paths, queries, hosts = UNWANTED) {
      const targets = paths === UNWANTED ? queries : paths;
      kernel.splitOrigins(count, urls, hosts, targets);
      if (targets !== UNWANTED) kernel.splitUrls(count, targets, paths, queries);
    },
  };
}
