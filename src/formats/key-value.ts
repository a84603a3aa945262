// The format kv: a key, a separator and a value, as Hadoop's streaming jobs write them.
import { bytes } from "../kernels/kernel.ts";
import { all, ANYTHING, captured, optional, run, upTo, without } from "./pattern.ts";
import type { Rows } from "./rows.ts";
import { checkedFields, type Head, type Header, type Scanner, type Wanted } from "./scanner.ts";
import type { ReadSpec } from "./spec.ts";
import { compileTemplates, type Template } from "./template.ts";

export function keyValueScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const fields = checkedFields(wanted, ["key", "value"], "the format kv");
  const { separator = "\t" } = spec;
  const template: Template = [
    {
      plain: { name: "key", run: run(without(ANYTHING, separator[0]), 0), text: separator, mayEnd: true },
      general: all(captured("key", upTo(separator, separator[0])), optional(separator)),
    },
    { plain: { name: "value", run: run(ANYTHING, 0), text: "", mayEnd: true } },
  ];
  const { scan } = compileTemplates([template], new Map(fields.map((field) => [field, rows.field(field)])));
  // A line without the separator is all key, as on Hadoop. Where every line is so, the file likely has another one.
  const open = ({ file, start, end, atEnd }: Head): Header => {
    const top = bytes.subarray(start, end);
    const isUncut = top.length > 0 && (atEnd || top.includes("\n")) && !top.includes(separator);
    const notice = `${file}: its first lines have no ${JSON.stringify(separator)}, so each is all key; see --separator`;
    return { dataStart: start, notice: isUncut ? notice : undefined };
  };
  return { fields, columns: fields.map((field) => rows.field(field)), open, scan, reason: () => "" };
}
