// Lists the fields of its records as its findings. The job's own step reports the bad ones.
import { UsageError } from "../../core/errors.ts";
import { MAX_FOUND_FIELDS } from "../../core/limits.ts";
import type { Program } from "../../engine/task/program.ts";
import { fieldsOf, hasMembers } from "../../formats/json-fields.ts";
import { JsonShapes } from "../../formats/json-shapes.ts";
import { FORMATS } from "../../formats/registry.ts";
import { RECORDS, type Rows } from "../../formats/rows.ts";
import { isCommonField } from "../../formats/spec.ts";
import { kernel } from "../../kernels/kernel.ts";
import { type FieldNamesSpec, type Findings, tooManyFields, variesByRecord } from "./plan.ts";

function hiddenField(name: string): UsageError {
  return new UsageError(
    `the records have a field of their own named ${name}, which is hidden by the one that every format has\n` +
      "Choose the others with filter --fields, or write the records as they are, to a .txt file.",
  );
}

export function load({ topBytes }: FieldNamesSpec): Program {
  return {
    createMapper(context) {
      const shapes = new JsonShapes();
      const isJson = (rows: Rows) => FORMATS[rows.spec.format].hasJsonValues;
      // With --unnest, the shapes that are learned are not those of the input's records.
      const mayHaveNew = (rows: Rows) =>
        !isJson(rows) || Boolean(rows.spec.unnest?.length) || shapes.hasNew(RECORDS, rows.count);
      const isPastTop = (): boolean => topBytes !== undefined && reader.position >= topBytes;
      const hasUseFor = (rows: Rows) => isPastTop() || mayHaveNew(rows);
      const reader = context.read("all", "fields", { tolerant: true, hasUseFor, onBad() {}, onUnfinished() {} });
      const names = new Set<string>();
      let lastNewAt = 0;
      let mayHaveMore = false;
      const addOwnFields = (rowCount: number) => {
        if (variesByRecord(FORMATS[reader.spec.format])) return;
        const { fields, columns, sureFieldCount = fields.length } = reader.scanner;
        // A last column without a name counts only once it has a value.
        let count = fields.length;
        while (count > sureFieldCount && kernel.totalLength(columns[count - 1], rowCount) === 0) count--;
        // A header's names match despite outer spaces, so one more tells its `_file` from the one that every format has.
        for (const field of fields.slice(0, count)) names.add(isCommonField(field) ? `${field} ` : field);
        mayHaveMore = fields.slice(count).some((field) => !names.has(field));
      };
      const addFieldsOfRecords = () => {
        const { rows, scanner } = reader;
        for (const row of isJson(rows) ? shapes.learn(RECORDS, rows.count) : Array(rows.count).keys()) {
          const record = scanner.parseWhole!(row);
          for (const field of fieldsOf(record)) {
            if (isCommonField(field) && hasMembers(record)) throw hiddenField(field);
            if (!names.has(field)) lastNewAt = reader.position;
            names.add(field);
          }
          if (names.size > MAX_FOUND_FIELDS) throw tooManyFields();
        }
      };
      const mapper = {
        reader,
        isSatisfied: false,
        map() {
          if (variesByRecord(FORMATS[reader.spec.format])) addFieldsOfRecords();
          else addOwnFields(reader.rows.count);
          mapper.isSatisfied = isPastTop();
        },
        finish() {
          // A table has its columns even without any row.
          addOwnFields(0);
          context.findings = {
            names: [...names],
            settledBytes: reader.position - lastNewAt,
            mayHaveMore,
          } satisfies Findings;
        },
      };
      return mapper;
    },
  };
}
