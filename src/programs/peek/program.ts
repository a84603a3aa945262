import stringWidth from "string-width";
import { excerpt } from "../../core/wording.ts";
import { toJson } from "../../encoding/json.ts";
import type { Program } from "../../engine/task/program.ts";
import { explainDecimalMarks } from "../../formats/decimal-mark.ts";
import { flattened } from "../../formats/jsonl.ts";
import { RECORD_FIELD } from "../../formats/spec.ts";
import { explainYears } from "../../formats/times.ts";
import { wholeRecords } from "../job-file/records.ts";

type Field = [name: string, value: string];

function fieldsOf(record: unknown): Field[] {
  const fields = typeof record === "string" ? [[RECORD_FIELD, record] as const] : flattened(record);
  return fields.map(([name, value]) => [excerpt(name), excerpt(typeof value === "string" ? value : toJson(value))]);
}

export function load(wanted: number): Program {
  return {
    createMapper(context) {
      const reader = context.read("all", "records");
      const makeRecords = wholeRecords(reader);
      const shown: Field[][] = [];
      const names = new Set<string>();
      const mapper = {
        reader,
        isSatisfied: false,
        map() {
          if (shown.length === 0) explainDecimalMarks(reader.rows, reader.scanner.fields);
          // Records that are not shown may have further fields.
          for (const fields of makeRecords().map(fieldsOf)) {
            for (const [name] of fields) names.add(name);
            if (shown.length < wanted) shown.push(fields);
          }
          mapper.isSatisfied = shown.length === wanted;
        },
        finish() {
          if (shown.length === 0) for (const name of reader.scanner.fields) names.add(excerpt(name));
          explainYears(reader.rows, shown.flat());
          const width = shown.flat().reduce((most, [name]) => Math.max(most, stringWidth(name)), 0);
          const lines = [
            `file:   ${excerpt(reader.rows.file)}`,
            `format: ${reader.spec.format}`,
            ...reader.rows.top.explanations.map((sentence, index) => `${index ? "        " : "read as:"} ${sentence}`),
            `fields: ${[...names].join(", ")}`,
          ];
          shown.forEach((fields, index) => {
            lines.push("", `record ${index + 1}`);
            for (const [name, value] of fields)
              lines.push(`  ${name}${" ".repeat(width - stringWidth(name))}  ${value}`.trimEnd());
          });
          for (const line of lines) {
            context.output().text(line);
            context.output().endRow();
          }
        },
      };
      return mapper;
    },
  };
}
