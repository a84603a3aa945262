// Tells the format of each input. Most of a job's many files are like one before them, which their first lines show.
import { stretchOf } from "../core/paged-list.ts";
import { Pauses } from "../core/pauses.ts";
import type { Planning } from "../engine/task/step.ts";
import { detectFormat, evidentFormat, formatByName, isToldByText, linesOfHead } from "../formats/detect.ts";
import { type FormatId, FORMATS } from "../formats/registry.ts";
import type { FormatSettings } from "../formats/spec.ts";
import type { Input, Inputs } from "../input/input.ts";
import { PartFinder } from "./table-parts.ts";

/** So many openings are asked for at once, since a cluster takes a round trip for each. */
const OPENINGS_AT_ONCE = 64;

export interface Detected {
  input: Input;
  format: FormatId;
}

/** One writer may fill named pipes in turn, and would never get to the second while the first is not read. */
function isNamedPipe({ access, path }: Input): boolean {
  return access === "pipe" && !/^(-$|\/dev\/|\/proc\/)/.test(path);
}

export class Detector {
  readonly #fields: readonly string[];
  readonly #options: FormatSettings;
  readonly #planning: Planning;
  readonly #seen = new Set<FormatId | undefined>();
  /** What was decided where the text has no say, by the format that the name suggests. */
  readonly #byName = new Map<FormatId | undefined, FormatId>();
  /** The last table, and its first line. */
  #table: { format: FormatId; line: string } | undefined;
  #hasPipe = false;

  constructor(fields: readonly string[], options: FormatSettings, planning: Planning) {
    this.#fields = fields;
    this.#options = options;
    this.#planning = planning;
  }

  /** Leaves out the inputs that have no text, and those that can't be looked into yet. */
  async detectAll(inputs: Inputs, onDetected: (detected: Detected) => void): Promise<void> {
    const pauses = new Pauses(this.#planning.signal);
    const parts = new PartFinder();
    let lastTable: Detected | undefined;
    for (let start = 0; start < inputs.length; start += OPENINGS_AT_ONCE) {
      const some = [...stretchOf(inputs, start, Math.min(start + OPENINGS_AT_ONCE, inputs.length))];
      const openings = some.map((input) => this.#openingOf(input));
      const texts = openings.every((opening) => typeof opening === "string") ? openings : await Promise.all(openings);
      for (const [index, input] of some.entries()) {
        // Without its header, a later part of a table could pass for a log.
        const first = parts.firstPartOf(input);
        const ofFirstPart = first && first === lastTable?.input ? lastTable.format : undefined;
        const format = ofFirstPart ?? this.#likeEarlier(input, texts[index]) ?? (await this.detect(input));
        if (format && !first && FORMATS[format].isTable) lastTable = { input, format };
        if (format) onDetected({ input, format });
        if (pauses.isDue()) await pauses.pause();
      }
    }
  }

  #openingOf(input: Input): Promise<string> | string {
    const isNeeded = input.index > 0 && !this.#byName.has(formatByName(input.name));
    return isNeeded ? this.#planning.opening(input) : "";
  }

  #likeEarlier({ name }: Input, opening: string): FormatId | undefined {
    const named = this.#byName.get(formatByName(name));
    if (named) return named;
    if (!isToldByText(name, this.#fields, this.#options)) return undefined;
    // The last line is left out, unless it is the only one, since it may have been cut.
    const lines = linesOfHead(opening.slice(0, opening.lastIndexOf("\n") + 1) || opening);
    if (this.#table && lines[0] === this.#table.line) return this.#table.format;
    const evident = evidentFormat(name, lines);
    return this.#seen.has(evident) ? evident : undefined;
  }

  /** Looks at all of the input's head. */
  async detect(input: Input): Promise<FormatId | undefined> {
    if (this.#hasPipe && isNamedPipe(input) && this.#seen.size > 0) return undefined;
    this.#hasPipe ||= input.access === "pipe";
    const { text } = await this.#planning.head({ input });
    if (!text) return undefined;
    const byName = formatByName(input.name);
    let format: FormatId = detectFormat(input.name, text, this.#fields, this.#options);
    // A table whose name has no ending, such as a part file, is like the table before it.
    if (
      this.#table &&
      !byName &&
      FORMATS[FORMATS[format].isUnstructured ? detectFormat("", text, [], {}) : format].isTable
    )
      format = this.#table.format;
    if (FORMATS[format].isTable) this.#table = { format, line: linesOfHead(text)[0] };
    if (!isToldByText(input.name, this.#fields, this.#options)) this.#byName.set(byName, format);
    this.#seen.add(format);
    return format;
  }
}
