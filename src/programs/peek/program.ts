// Shows an input's format, what was decided about it, its fields and its first records. A task shows one input.
import stringWidth from "string-width";
import { counted, excerpt, printable } from "../../core/wording.ts";
import { toJson } from "../../encoding/json.ts";
import type { Program } from "../../engine/task/program.ts";
import { explainDecimalMarks } from "../../formats/decimal-mark.ts";
import { flattened } from "../../formats/jsonl.ts";
import { FORMATS } from "../../formats/registry.ts";
import { RECORD_FIELD } from "../../formats/spec.ts";
import { explainYears } from "../../formats/times.ts";
import { wholeRecords } from "../job-file/records.ts";
import { nextCommand } from "./next-command.ts";
import type { PeekSpec } from "./plan.ts";

type Field = [name: string, value: string];

function fieldsOf(record: unknown): Field[] {
  const fields = typeof record === "string" ? [[RECORD_FIELD, record] as const] : flattened(record);
  return fields.map(([name, value]) => [name, excerpt(typeof value === "string" ? value : toJson(value))]);
}

/** The `x` in a message's JSON is a field by itself, so `message.x` is shown only where another `x` hides it. */
function withoutRepeats(fields: Field[]): Field[] {
  const repeats = new Map(fields.map(([name, value]) => [`message.${name}`, value]));
  return fields.filter(([name, value]) => repeats.get(name) !== value);
}

function widest(texts: string[]): number {
  return texts.reduce((most, text) => Math.max(most, stringWidth(text)), 0);
}

/** Indented rows of a name and a value. */
function aligned(rows: Field[], width = widest(rows.map(([name]) => excerpt(name)))): string[] {
  return rows.map(([name, value]) =>
    `  ${excerpt(name)}${" ".repeat(width - stringWidth(excerpt(name)))}  ${value}`.trimEnd(),
  );
}

function listOfInputs({ listed, unlisted }: PeekSpec): string[] {
  if (listed.length + unlisted < 2) return [];
  const rest = unlisted > 0 ? [`  and ${counted(unlisted, "more input")}`] : [];
  return ["inputs:", ...aligned(listed.map(({ name, format }) => [name, format])), ...rest, ""];
}

export function load(spec: PeekSpec): Program {
  return {
    createMapper(context) {
      const reader = context.read("all", "records");
      const makeRecords = wholeRecords(reader);
      const shown: Field[][] = [];
      /** For each field, the texts that it has. */
      const values = new Map<string, Set<string>>();
      const mapper = {
        reader,
        isSatisfied: false,
        map() {
          if (shown.length === 0) explainDecimalMarks(reader.rows, reader.scanner.fields);
          const { hasMessage } = FORMATS[reader.spec.format];
          // Records that are not shown may have further fields.
          for (const fields of makeRecords()
            .map(fieldsOf)
            .map(hasMessage ? withoutRepeats : (all) => all)) {
            for (const [name, value] of fields) {
              if (!values.has(name)) values.set(name, new Set());
              if (value) values.get(name)!.add(value);
            }
            if (shown.length < spec.records) shown.push(fields);
          }
          mapper.isSatisfied = shown.length === spec.records;
        },
        finish() {
          const { rows, scanner, input } = reader;
          const names = shown.length > 0 ? [...values.keys()] : scanner.fields;
          explainYears(rows, shown.flat());
          const width = widest(shown.flat().map(([name]) => excerpt(name)));
          const command = nextCommand(input!, reader.spec.format, spec.reading, values);
          const lines = [
            ...(input!.index === spec.listed[0].index ? listOfInputs(spec) : [""]),
            `file:   ${excerpt(rows.file)}`,
            `format: ${reader.spec.format}`,
            ...rows.top.explanations.map((sentence, index) => `${index ? "        " : "read as:"} ${sentence}`),
            `fields: ${names.map(excerpt).join(", ")}`,
            ...shown.flatMap((fields, index) => ["", `record ${index + 1}`, ...aligned(fields, width)]),
            ...(shown.length > 0 ? ["", `try:    ${printable(command)}`] : []),
          ];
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
