// Lists the fields of its records as its findings. The job's own step reports the bad ones.
import { MAX_FOUND_FIELDS } from "../../core/limits.ts";
import type { Program } from "../../engine/task/program.ts";
import { allocateDoubles } from "../../formats/parser.ts";
import { FORMATS } from "../../formats/registry.ts";
import { RECORDS } from "../../formats/rows.ts";
import { RECORD_FIELD } from "../../formats/spec.ts";
import { kernel } from "../../kernels/kernel.ts";
import { type FoundFields, tooManyFields, variesByRecord } from "./plan.ts";

const MAX_KNOWN_SHAPES = 50_000;

function hasMembers(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An array stays one field. */
function addPaths(names: Set<string>, object: object, prefix: string): void {
  for (const [key, value] of Object.entries(object)) {
    if (hasMembers(value) && Object.keys(value).length > 0) addPaths(names, value, `${prefix}${key}.`);
    else names.add(prefix + key);
  }
}

export function load(): Program {
  return {
    createMapper(context) {
      const reader = context.read("all", "fields", { tolerant: true, onBad() {}, onUnfinished() {} });
      const names = new Set<string>();
      // Of JSON records with the same keys, only the first is parsed.
      const [shapesAddress, shapes] = allocateDoubles();
      const knownShapes = new Set<number>();
      const addOwnFields = () => {
        if (!variesByRecord(FORMATS[reader.spec.format])) for (const field of reader.scanner.fields) names.add(field);
      };
      const addFieldsOfRecords = () => {
        const { rows, scanner } = reader;
        const { hasJsonValues } = FORMATS[reader.spec.format];
        if (hasJsonValues) kernel.hashJsonKeys(RECORDS, rows.count, shapesAddress);
        if (knownShapes.size > MAX_KNOWN_SHAPES) knownShapes.clear();
        for (let row = 0; row < rows.count; row++) {
          if (hasJsonValues && knownShapes.has(shapes[row])) continue;
          if (hasJsonValues) knownShapes.add(shapes[row]);
          const record = scanner.parseWhole!(row);
          if (hasMembers(record)) addPaths(names, record, "");
          else names.add(RECORD_FIELD);
          if (names.size > MAX_FOUND_FIELDS) throw tooManyFields();
        }
      };
      const mapper = {
        reader,
        isSatisfied: false,
        map() {
          if (variesByRecord(FORMATS[reader.spec.format])) addFieldsOfRecords();
          else addOwnFields();
          mapper.isSatisfied = context.task.step.topOnly !== undefined;
        },
        finish() {
          // A table has its columns even without any row.
          addOwnFields();
          const notices = [...context.headers.flatMap(({ notice }) => notice ?? []), ...reader.rows.notices];
          context.findings = { names: [...names], notices } satisfies FoundFields;
        },
      };
      return mapper;
    },
  };
}
