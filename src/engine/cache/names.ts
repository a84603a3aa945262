// An input's name appears in a result's rejects and remarks. The result holds under a new name if those can be changed.
import { excerpt } from "../../core/wording.ts";
import type { Input } from "../../input/input.ts";
import type { MapResult } from "../task/task.ts";

type Remark = MapResult["headers"][number];

/** A remark on an input begins with its name. */
function partsOf({ file, notice = "" }: Remark): { isNamed: boolean; rest: string } {
  const isNamed = notice.startsWith(`${file}: `);
  return { isNamed, rest: isNamed ? notice.slice(file.length) : notice };
}

/** Whether one of the inputs' names stands in a text of the result where `withNewNames` would not find it. */
export function quotesName({ headers, tallies, rejects }: MapResult, inputs: Input[]): boolean {
  const texts = [
    ...headers.map((remark) => partsOf(remark).rest),
    ...tallies.keys(),
    ...rejects.map(({ reason }) => reason),
  ];
  const all = [...new Set(texts)].join("\n");
  return all !== "" && inputs.some(({ name }) => all.includes(name) || all.includes(excerpt(name)));
}

/** The rejects get their new names as they are listed. */
export function withNewNames(result: MapResult, newNames: Map<string, string>): MapResult {
  const headers = result.headers.map((remark) => {
    const file = newNames.get(remark.file) ?? remark.file;
    const { isNamed, rest } = partsOf(remark);
    return { ...remark, file, notice: isNamed ? file + rest : remark.notice };
  });
  return { ...result, headers, newNames };
}
