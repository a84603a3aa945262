// The checks on fields and values that need all the input, since any one task may have seen none of them by chance.
import { UsageError } from "../../core/errors.ts";
import { excerpt, suggestion, unknownField } from "../../core/wording.ts";
import type { SoughtArray } from "../../formats/array-watch.ts";
import type { Step } from "../task/step.ts";
import { type MapResult, MAX_OTHER_VALUES, type SoughtValue } from "../task/task.ts";

function unfoundNotice({ field, value, others, advice }: SoughtValue): string {
  const examples = [...others].slice(0, MAX_OTHER_VALUES).map((other) => `"${other}"`);
  return (
    `${field} is never "${excerpt(value)}" where it was tested; it has values such as ${examples.join(", ")}. ` + advice
  );
}

export class FieldChecks {
  readonly #metFields = new Set<string>();
  readonly #seenFields = new Set<string>();
  readonly #topFields = new Set<string>();
  readonly #sought = new Map<string, SoughtValue>();
  readonly #arrays = new Map<string, SoughtArray>();

  add({ metFields, seenFields, topFields, soughtValues, soughtArrays }: MapResult): void {
    for (const [field, { isMet, near }] of soughtArrays) {
      const known = this.#arrays.get(field);
      this.#arrays.set(field, {
        isMet: isMet || known?.isMet === true,
        near: new Set([...(known?.near ?? []), ...near]),
      });
    }
    for (const field of metFields) this.#metFields.add(field);
    for (const field of seenFields) this.#seenFields.add(field);
    for (const field of topFields) this.#topFields.add(field);
    for (const sought of soughtValues) {
      const name = JSON.stringify([sought.field, sought.value]);
      const known = this.#sought.get(name) ?? sought;
      this.#sought.set(name, known);
      known.isFound ||= sought.isFound;
      if (known.others.size < MAX_OTHER_VALUES) for (const other of sought.others) known.others.add(other);
    }
  }

  /** Throws for an array of --unnest that no record has, if one with nearly its name was seen. */
  checkArrays(): void {
    for (const [field, { isMet, near }] of this.#arrays) {
      if (isMet || near.size === 0) continue;
      throw new UsageError(`the input has no array "${field}" for --unnest.${suggestion(field, [...near].sort())}`);
    }
  }

  /** For a step that has read some record. Throws for a field that must be a mistake, and returns the notices. */
  finish({ requiredFields = [], expectedFields = [] }: Step): string[] {
    const seen = [...this.#seenFields];
    const isUnmet = (field: string) => !this.#metFields.has(field);
    const absent = expectedFields.filter(isUnmet);
    const mistaken =
      requiredFields.find(isUnmet) ?? absent.find((field) => suggestion(field, [...this.#topFields]) !== "");
    if (mistaken !== undefined) throw new UsageError(unknownField(mistaken, "the input", seen));
    const unfound = [...this.#sought.values()].filter(({ isFound, others }) => !isFound && others.size > 0);
    return [...absent.map((field) => unknownField(field, "the input", seen)), ...unfound.map(unfoundNotice)];
  }
}
