// Lists the fields of its records as its findings. The job's own step reports the bad ones.
import { UsageError } from "../../core/errors.ts";
import { MAX_FOUND_FIELDS } from "../../core/limits.ts";
import type { Program } from "../../engine/task/program.ts";
import { allocateDoubles } from "../../formats/parser.ts";
import { FORMATS } from "../../formats/registry.ts";
import { RECORDS, type Rows } from "../../formats/rows.ts";
import { isCommonField, RECORD_FIELD } from "../../formats/spec.ts";
import { kernel } from "../../kernels/kernel.ts";
import { tooManyFields, variesByRecord } from "./plan.ts";

const MAX_KNOWN_SHAPES = 50_000;

function hasMembers(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function hiddenField(name: string): UsageError {
  return new UsageError(
    `the records have a field of their own named ${name}, which is hidden by the one that every format has\n` +
      "Choose the others with filter --fields, or write the records as they are, to a .txt file.",
  );
}

/** An array stays one field. */
function addPaths(names: Set<string>, object: object, prefix: string): void {
  for (const [key, value] of Object.entries(object)) {
    if (hasMembers(value) && Object.keys(value).length > 0) addPaths(names, value, `${prefix}${key}.`);
    else if (isCommonField(prefix + key)) throw hiddenField(key);
    else names.add(prefix + key);
  }
}

/** Of JSON records with the same keys, which is to say of one shape, only the first needs to be parsed. */
class JsonShapes {
  readonly #known = new Set<number>();
  readonly #column = allocateDoubles();

  #hashes(rows: Rows): Float64Array {
    const [address, hashes] = this.#column;
    kernel.hashJsonKeys(RECORDS, rows.count, address);
    return hashes;
  }

  /** The records need not be valid. */
  hasNew(rows: Rows): boolean {
    const hashes = this.#hashes(rows);
    for (let row = 0; row < rows.count; row++)
      if ((row === 0 || hashes[row] !== hashes[row - 1]) && !this.#known.has(hashes[row])) return true;
    return false;
  }

  /** Gives the first row of each new shape, which is known from then on. The records must be valid. */
  *learn(rows: Rows): Generator<number, void> {
    if (this.#known.size > MAX_KNOWN_SHAPES) this.#known.clear();
    const hashes = this.#hashes(rows);
    for (let row = 0; row < rows.count; row++) {
      if (this.#known.has(hashes[row])) continue;
      this.#known.add(hashes[row]);
      yield row;
    }
  }
}

export function load(): Program {
  return {
    createMapper(context) {
      const shapes = new JsonShapes();
      const isJson = (rows: Rows) => FORMATS[rows.spec.format].hasJsonValues;
      // With --unnest, the shapes that are learned are not those of the input's records.
      const hasUseFor = (rows: Rows) => !isJson(rows) || Boolean(rows.spec.unnest?.length) || shapes.hasNew(rows);
      const reader = context.read("all", "fields", { tolerant: true, hasUseFor, onBad() {}, onUnfinished() {} });
      const names = new Set<string>();
      const addOwnFields = () => {
        if (variesByRecord(FORMATS[reader.spec.format])) return;
        // A header's names match despite outer spaces, so one more tells its `_file` from the one that every format has.
        for (const field of reader.scanner.fields) names.add(isCommonField(field) ? `${field} ` : field);
      };
      const addFieldsOfRecords = () => {
        const { rows, scanner } = reader;
        for (const row of isJson(rows) ? shapes.learn(rows) : Array(rows.count).keys()) {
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
          context.findings = [...names];
        },
      };
      return mapper;
    },
  };
}
