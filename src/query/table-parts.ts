// Reads a table that was written in several parts. `sort` and `dedupe` put its header on the first part
// alone, so the later ones need the first one's top. Each task then checks whether its part has a header after all.
import { Pauses } from "../core/pauses.ts";
import type { Planning } from "../engine/task/step.ts";
import { isValue, kindOf } from "../formats/cell-kind.ts";
import { HEADER_ROWS, SEPARATORS } from "../formats/detect.ts";
import { FORMATS } from "../formats/registry.ts";
import { type InputFormats, isCommonField, isPosition, type ReadSpec, specOfInput } from "../formats/spec.ts";
import type { Input } from "../input/input.ts";

const PART_NAME = /^((?:.*[\\/])?part-[mr]-)(\d{5})(?:\.gz)?$/;
const TOP_LINES = new RegExp(`^(?:[^\\n]*\\n){0,${HEADER_ROWS + 1}}`);
const ANY_SEPARATOR = new RegExp(`[${SEPARATORS.join("")}]`);
const ALL_BITS = 0xff;

/** Is shown the inputs in order, and finds the parts that directly follow the first part of their folder. */
export class PartFinder {
  #first: { input: Input; prefix: string } | undefined;

  /** The first part, if `input` is a later one. */
  firstPartOf(input: Input): Input | undefined {
    const [, prefix, number] = PART_NAME.exec(input.name) ?? [];
    if (Number(number) === 0) this.#first = { input, prefix };
    else if (prefix === this.#first?.prefix) return this.#first?.input;
    else this.#first = undefined;
    return undefined;
  }
}

/** Each first part, and how many parts follow it. */
async function tablesInParts({ inputs, signal }: Planning): Promise<{ first: Input; later: number }[]> {
  const tables: { first: Input; later: number }[] = [];
  const finder = new PartFinder();
  const pauses = new Pauses(signal);
  for (const input of inputs) {
    const first = finder.firstPartOf(input);
    if (first && first !== tables.at(-1)?.first) tables.push({ first, later: 0 });
    if (first) tables.at(-1)!.later++;
    if (pauses.isDue()) await pauses.pause();
  }
  return tables;
}

/** Row 1 has numbers or times just where row 2 does. Many folders of such parts would each need a spec for nothing. */
function beginsWithRecord(top: string): boolean {
  const [first, second] = top.split("\n", 2).map((line) => line.split(ANY_SEPARATOR).map(kindOf).map(isValue));
  return first.includes(true) && String(first) === String(second);
}

function bitsFor(count: number): Uint8Array {
  return Uint8Array.from(
    { length: Math.ceil(count / 8) },
    (_, byte) => ALL_BITS >> Math.max(0, 8 * (byte + 1) - count),
  );
}

/** Gives later parts the top of their first. `fields` are all that will be read. */
export async function withFirstParts(
  formats: InputFormats,
  fields: readonly string[],
  planning: Planning,
): Promise<InputFormats> {
  const mayHaveHeader = ({ format, noHeader }: ReadSpec) => FORMATS[format].isTable && !noHeader;
  if (!formats.some(({ spec }) => mayHaveHeader(spec))) return formats;
  const namesColumn = fields.some((field) => !isCommonField(field) && !isPosition(field));
  const [usual, ...others] = formats;
  // Tables with one header share a spec, and so a scanner.
  const specs = new Map<string, ReadSpec>();
  for (const { first, later } of await tablesInParts(planning)) {
    const spec = specOfInput(formats, first.index);
    if (!mayHaveHeader(spec)) continue;
    const [top] = TOP_LINES.exec((await planning.head({ input: first })).text)!;
    if (top === "" || (!namesColumn && !spec.hasHeader && beginsWithRecord(top))) continue;
    const key = `${spec.format}\0${top.slice(0, top.indexOf("\n"))}`;
    if (!specs.has(key)) specs.set(key, { ...spec, continuesTop: top });
    others.push({ firstInput: first.index + 1, bits: bitsFor(later), spec: specs.get(key)! });
  }
  return [usual, ...others.sort((a, b) => a.firstInput - b.firstInput)];
}
