// Plans how each input is read.
import { Pauses } from "../core/pauses.ts";
import type { Planning } from "../engine/task/step.ts";
import { detectFormat, formatByName, lackingInHeader, unknownFormat } from "../formats/detect.ts";
import { type FormatId, FORMATS } from "../formats/registry.ts";
import { type FormatSettings, type InputFormats, isCommonField, isPosition } from "../formats/spec.ts";
import { forAllInputs, FormatAssigner, readSpec, type ReadSpec } from "../formats/spec.ts";
import type { Input } from "../input/input.ts";
import { type Detected, Detector } from "./detect-inputs.ts";
import { PartFinder, withFirstParts } from "./table-parts.ts";

/** The inputs' formats, before it is known which fields have their times. */
export interface ChosenFormats {
  /** One for each format, with the first input that has it, if they differ. */
  kinds: { spec: ReadSpec; input?: Input }[];
  /** `fields` are all that will be read. */
  formatsFor(fields: readonly string[]): Promise<InputFormats>;
}

export function oneFormat(format: FormatId, options: FormatSettings, planning: Planning): ChosenFormats {
  const spec = readSpec(format, options);
  return { kinds: [{ spec }], formatsFor: (fields) => withFirstParts(forAllInputs(spec), fields, planning) };
}

/** Among several formats, an option of tables holds for those that take it. */
export function specAmongOthers(format: FormatId, options: FormatSettings): ReadSpec {
  const { isTable, takesSeparator } = FORMATS[format];
  return readSpec(format, {
    ...options,
    separator: takesSeparator && options.separator,
    hasHeader: isTable && options.hasHeader,
    tsvStyle: format === "tsv" ? options.tsvStyle : undefined,
  });
}

/** The fields that a table lacks. Text that only seems to be a table, and has none of them, is of no known format. */
async function lackedBy(input: Input, fields: readonly string[], planning: Planning): Promise<string[]> {
  const named = fields.filter((field) => !isCommonField(field) && !isPosition(field));
  if (named.length === 0 || lackingInHeader(await planning.opening(input), named).length === 0) return [];
  const lacks = lackingInHeader((await planning.head({ input })).text, named);
  if (lacks.length === named.length && !formatByName(input.name)) throw unknownFormat(input.name);
  return lacks;
}

async function mixedFormats(
  formatOf: (input: Input) => FormatId | undefined,
  specs: Map<string, ReadSpec>,
  fields: readonly string[],
  planning: Planning,
): Promise<InputFormats> {
  // As long as all inputs are tables, a header that lacks a column is a mistake.
  const mayLack = [...specs.values()].some(({ format }) => !FORMATS[format].isTable);
  const needsNames = !fields.every(isCommonField) && !fields.some(isPosition);
  const assigner = new FormatAssigner(planning.inputs.length);
  const pauses = new Pauses(planning.signal);
  const parts = new PartFinder();
  // A later part of a table, and an input that was not looked into, are read like the one before.
  let spec: ReadSpec | undefined;
  for (const input of planning.inputs) {
    const first = parts.firstPartOf(input);
    const continuesTable = first && formatOf(first) && FORMATS[formatOf(first)!].isTable;
    const format = continuesTable ? undefined : formatOf(input);
    if (format) {
      if (FORMATS[format].isUnstructured && needsNames) throw unknownFormat(input.name);
      const lacks = mayLack && FORMATS[format].isTable ? await lackedBy(input, fields, planning) : [];
      const key = [format, ...lacks].join("\0");
      if (!specs.has(key)) specs.set(key, { ...specs.get(format)!, lacks });
      spec = specs.get(key);
    }
    if (spec) assigner.assign(input.index, spec);
    if (pauses.isDue()) await pauses.pause();
  }
  return withFirstParts(assigner.formats, fields, planning);
}

/** `fields` are those that the job names. */
export async function detectFormats(
  fields: readonly string[],
  options: FormatSettings,
  planning: Planning,
): Promise<ChosenFormats> {
  const firsts: Detected[] = [];
  /** For each input: its format's place in `firsts`, or -1. */
  const places = new Int8Array(planning.inputs.length).fill(-1);
  const firstIndex = planning.inputs.at(0)?.index ?? 0;
  await new Detector(fields, options, planning).detectAll(planning.inputs, (detected) => {
    const place = firsts.findIndex(({ format }) => format === detected.format);
    places[detected.input.index - firstIndex] = place < 0 ? firsts.push(detected) - 1 : place;
  });
  if (firsts.length < 2)
    return oneFormat(firsts[0]?.format ?? detectFormat(planning.firstName, "", fields, options), options, planning);
  const kinds = firsts.map(({ format, input }) => ({ spec: specAmongOthers(format, options), input }));
  const specs = new Map<string, ReadSpec>(kinds.map(({ spec }) => [spec.format, spec]));
  const formatOf = ({ index }: Input) => firsts[places[index - firstIndex]]?.format;
  return { kinds, formatsFor: (all) => mixedFormats(formatOf, specs, all, planning) };
}
