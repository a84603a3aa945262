// Goes through a job's inputs in order, and finds the pieces in the cache that hold for them.
import { Pauses } from "../../core/pauses.ts";
import type { Input, Inputs } from "../../input/input.ts";
import type { Entry } from "./cache-folder.ts";
import type { Entries, Manifest, Place } from "./entries.ts";
import { type Examiner, identityOfInput } from "./examiner.ts";
import { type JobKey, shortHashOf } from "./job-key.ts";
import { agreesInBounds, agreesInFacts, type Boundaries, isContinuedBy, type Piece } from "./piece.ts";

/** Many files may begin alike. An input's text is held against the pieces of so many of them. */
const MAX_LOOKALIKES = 4;

/** A piece that this run uses. */
export interface Hit extends Boundaries, Pick<Piece, "start" | "end" | "elapsedMs"> {
  entry: Entry;
  /** The places of its inputs in the list that was surveyed. */
  first: number;
  last: number;
  /** Its files, in scratch. */
  paths: string[];
}

export interface SurveyTools {
  key: JobKey;
  entries: Entries;
  examiner: Examiner;
  scratch: string;
  signal: AbortSignal;
}

interface Candidate {
  entry: Entry;
  piece: Manifest;
}

type TextTest = ReturnType<Examiner["textTest"]>;

/** What the pieces that start in this input are filed under. */
export function fileHashOf(input: Input): string {
  return shortHashOf(identityOfInput(input));
}

function groupedBy(entries: Entry[], key: keyof Place): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) (groups.get(entry[key]) ?? groups.set(entry[key], []).get(entry[key])!).push(entry);
  return groups;
}

class Survey {
  readonly hits: Hit[] = [];
  readonly #inputs: Inputs;
  readonly #tools: SurveyTools;
  readonly #byFile: Map<string, Entry[]>;
  readonly #byHead: Map<string, Entry[]>;
  readonly #used = new Set<Entry>();

  constructor(inputs: Inputs, tools: SurveyTools) {
    this.#inputs = inputs;
    this.#tools = tools;
    this.#byFile = groupedBy(tools.entries.found, "file");
    this.#byHead = groupedBy(tools.entries.found, "head");
  }

  #read(entries: Entry[]): Candidate[] {
    return entries.flatMap((entry) => {
      const piece = this.#tools.entries.read(entry);
      return piece ? { entry, piece } : [];
    });
  }

  /** The pieces that may start in this input: those of this very file if it is as it was, or else of any like it. */
  async #candidatesFor(input: Input): Promise<Candidate[]> {
    const { examiner } = this.#tools;
    const file = fileHashOf(input);
    const sealed: Candidate[] = [];
    for (const candidate of this.#read(this.#byFile.get(file) ?? []))
      if (await examiner.hasSeal(input, candidate.piece.inputs[0])) sealed.push(candidate);
    if (sealed.length > 0) return sealed;
    const alike = this.#byHead.get(shortHashOf(await examiner.headOf(input))) ?? [];
    const unused = alike.filter((entry) => !this.#used.has(entry));
    const files = [...new Set([file, ...[...unused, ...alike].map((entry) => entry.file)])].slice(
      0,
      1 + MAX_LOOKALIKES,
    );
    return this.#read(alike.filter((entry) => files.includes(entry.file)));
  }

  /** Returns the inputs from this place on, if the piece holds for them. */
  async #inputsFor(piece: Piece, place: number, hasText: TextTest): Promise<Input[] | undefined> {
    const { key, examiner } = this.#tools;
    if (place + piece.inputs.length > this.#inputs.length || !agreesInBounds(piece, key.bounds)) return undefined;
    const inputs = piece.inputs.map((_, offset) => this.#inputs.at(place + offset)!);
    // A task within one long record reads none of its own range, so its digests don't show that the range is there.
    const last = inputs.at(-1)!;
    if (last.access === "file" && piece.end !== Infinity && piece.end >= last.bytes) return undefined;
    for (const [offset, mapped] of piece.inputs.entries()) {
      const input = inputs[offset];
      if (input.access === "pipe" || mapped.format !== key.formatOf(input)) return undefined;
      if (!agreesInFacts(piece, mapped, input)) return undefined;
      if (await examiner.hasSeal(input, mapped)) continue;
      if (!(await (offset === 0 ? hasText : examiner.textTest(input, [mapped]))(mapped))) return undefined;
    }
    return inputs;
  }

  /** Lets the next run take these inputs on trust. */
  async #renew({ entry, piece }: Candidate, inputs: Input[]): Promise<void> {
    const { entries, examiner, signal } = this.#tools;
    try {
      if (inputs.every((input, offset) => examiner.hasStamp(input, piece.inputs[offset]))) return entries.touch(entry);
      for (const [offset, input] of inputs.entries())
        Object.assign(piece.inputs[offset], await examiner.sealsOf(input));
      entries.move(entry, piece, { file: fileHashOf(inputs[0]), head: entry.head });
    } catch {
      // The disk is full, or another run has moved the entry. The next run checks the text again.
      signal.throwIfAborted();
    }
  }

  async #take(candidate: Candidate, inputs: Input[], place: number): Promise<void> {
    const { entry, piece } = candidate;
    const paths = await this.#tools.entries.borrow(entry, piece, this.#tools.scratch);
    if (!paths) return;
    // Copies of one text share its entry, which goes with the first.
    if (!this.#used.has(entry)) await this.#renew(candidate, inputs);
    this.#used.add(entry);
    const { start, end, startedAt, startState, endedAt, endState, elapsedMs } = piece;
    this.hits.push({
      start,
      end,
      startedAt,
      startState,
      endedAt,
      endState,
      elapsedMs,
      entry,
      paths,
      first: place,
      last: place + inputs.length - 1,
    });
  }

  /** Whether a piece that starts in this input can come after those that were taken. */
  #mayFollow(piece: Piece, { access }: Input, place: number): boolean {
    const before = this.hits.at(-1);
    if (before && before.last > place) return false;
    const isBegun = before?.last === place;
    const position = isBegun ? before.end : 0;
    if (piece.start === position) return !isBegun || isContinuedBy(before, piece);
    // Only a plain file can be mapped between two pieces.
    return piece.start > position && access === "file";
  }

  async lookAt(input: Input, place: number): Promise<void> {
    const before = this.hits.at(-1);
    const isCovered = before && (before.last > place || (before.last === place && before.end === Infinity));
    if (isCovered || input.access === "pipe") return;
    const candidates = await this.#candidatesFor(input);
    const reads = candidates.map(({ piece }) => piece.inputs[0]);
    const hasText = this.#tools.examiner.textTest(input, reads);
    candidates.sort(
      ({ piece: a }, { piece: b }) => a.start - b.start || b.inputs.length - a.inputs.length || b.end - a.end,
    );
    for (const candidate of candidates) {
      const inputs =
        this.#mayFollow(candidate.piece, input, place) && (await this.#inputsFor(candidate.piece, place, hasText));
      if (inputs) await this.#take(candidate, inputs, place);
    }
  }
}

/** In input order. No two overlap. */
export async function findHits(inputs: Inputs, tools: SurveyTools): Promise<Hit[]> {
  if (tools.entries.found.length === 0) return [];
  const survey = new Survey(inputs, tools);
  const pauses = new Pauses(tools.signal);
  for (let place = 0; place < inputs.length; place++) {
    await survey.lookAt(inputs.at(place)!, place);
    if (pauses.isDue()) await pauses.pause();
  }
  return survey.hits;
}
