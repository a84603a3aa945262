// Lays out templates for the kernel that cuts them. `assembly/template.ts` says how they are run.
import { cellEnd, cellStart } from "../kernels/columns.ts";
import * as layout from "../kernels/exports.ts";
import { type Address, type Column, NO_BYTE, PICTURE_BYTES } from "../kernels/exports.ts";
import { bytes, kernel } from "../kernels/kernel.ts";
import { allocateBytes, allocateWords } from "../kernels/memory.ts";
import { allocateStruct, allocateStructs, outcome } from "../kernels/structs.ts";
import { allocateClass, allocateRanges, ASCII_CODES } from "./byte-classes.ts";
import { type Pattern, type Picture, ranges, type Run } from "./pattern.ts";
import { RECORDS, UNWANTED } from "./rows.ts";
import { clearColumns } from "./scanner.ts";

/** A value, and the fixed text after it. */
export interface TemplateStep {
  /**
   * The usual form, which is checked for many rows at once: a picture of up to 32 bytes, then a run, then the text.
   * Where it fits, `general` is not asked, so the two must agree there.
   */
  plain?: {
    /** The field that the picture and the run make up. */
    name?: string;
    picture?: Picture;
    run?: Run;
    /** It may be empty only with `mayEnd`. */
    text: string;
    /** The form does not hold if this character follows the text. */
    notBefore?: string;
    /** The line may end in place of the text. */
    mayEnd?: boolean;
    /** It may also end after the quote that the text begins with. This goes with no picture. */
    mayEndAtQuote?: boolean;
    /** A dash that does not have the form is a missing value. */
    mayBeDash?: boolean;
  };
  /** Every form of the value and the text. It captures its own fields. */
  general?: Pattern;
}

/** What is left of a line after the last step is ignored. */
export type Template = readonly TemplateStep[];

export interface TemplateCutter {
  /** Fills the columns, and judges the rows that fit no template. */
  scan(count: number): void;
  /** Says what a bad row lacks, and where. */
  explain(row: number): string;
}

type NodeFields = Record<keyof typeof layout.PatternNode.offsets, number>;

const ASCII = String.fromCharCode(...ASCII_CODES);
const NO_RUN: Run = { kind: "run", members: /(?!)/, least: 0, most: 0 };
/** So much of a line is shown from the place where it stops fitting. */
const SHOWN_BYTES = 24;

const NODE_KINDS: Record<Pattern["kind"], number> = {
  picture: layout.MATCH_RANGES,
  run: layout.MATCH_RUN,
  all: layout.MATCH_ALL,
  any: layout.MATCH_ANY,
  repeated: layout.MATCH_REPEATED,
  not: layout.MATCH_NOT,
  captured: layout.MATCH_CAPTURED,
  labelled: layout.MATCH_LABELLED,
  end: layout.MATCH_END,
};

/** Text for a message: in single quotes, since logs are full of double ones, and with invisible characters spelt out. */
export function visible(text: string): string {
  const spelt = (unseen: string) =>
    unseen === "\t" ? "\\t" : `\\u${unseen.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `'${text.replace(/[^ -~\u00a1-\uffff]/g, spelt)}'`;
}

function allocateMembers(members: RegExp): Address {
  // One search tries all of ASCII, and a character that stands for all the others.
  const found = `${ASCII}\x80`.match(new RegExp(members, "g"))?.join("") ?? "";
  return allocateClass([...Buffer.from(found.replace("\x80", ""))], found.endsWith("\x80"));
}

function allocatePicture(picture: Picture): Address {
  if (picture.ranges.length > PICTURE_BYTES) throw new Error(`a plain picture has over ${PICTURE_BYTES} bytes`);
  // Past the picture's end, any byte is in range.
  const bounds = new Uint8Array(2 * PICTURE_BYTES).fill(0xff, PICTURE_BYTES);
  picture.ranges.forEach(([lowest, highest], place) => {
    bounds[place] = lowest;
    bounds[PICTURE_BYTES + place] = highest - lowest;
  });
  return allocateBytes(bounds)[0];
}

/** Lays out patterns that share their classes and parts. */
function patternLayout(columns: ReadonlyMap<string, Column>) {
  const labels: string[] = [];
  const classes = new Map<string, Address>();
  const classOf = ({ members }: Run) =>
    classes.get(members.source) ?? classes.set(members.source, allocateMembers(members)).get(members.source)!;

  const dataOf = (pattern: Pattern): number => {
    if (pattern.kind === "picture") return allocateRanges(pattern.ranges);
    if (pattern.kind === "run") return classOf(pattern);
    if (pattern.kind === "labelled") return labels.push(pattern.name) - 1;
    return pattern.kind === "captured" ? (columns.get(pattern.name) ?? UNWANTED) : 0;
  };
  // A pattern may be a part of many others, and its own parts are laid out once.
  const nodes = new Map<Pattern, NodeFields>();
  const nodeOf = (pattern: Pattern): NodeFields => {
    if (!nodes.has(pattern)) {
      const parts = "parts" in pattern ? pattern.parts.map(nodeOf) : [];
      nodes.set(pattern, {
        kind: NODE_KINDS[pattern.kind],
        parts: parts.length > 0 ? allocateStructs(layout.PatternNode, parts) : 0,
        data: dataOf(pattern),
        least:
          pattern.kind === "picture" ? pattern.ranges.length : pattern.kind === "run" ? pattern.least : parts.length,
        most: "most" in pattern ? pattern.most : 0,
      });
    }
    return nodes.get(pattern)!;
  };
  return {
    labels,
    classOf,
    allocatePattern: (pattern: Pattern) => allocateStruct(layout.PatternNode, nodeOf(pattern)),
  };
}

/** For the kernels that only ask whether a pattern fits. */
export function compilePattern(pattern: Pattern): Address {
  return patternLayout(new Map()).allocatePattern(pattern);
}

/** Each line is cut by the first template that it fits. `columns` has the fields that are wanted. */
export function compileTemplates(templates: readonly Template[], columns: ReadonlyMap<string, Column>): TemplateCutter {
  const { labels, classOf, allocatePattern } = patternLayout(columns);
  const noPicture = allocatePicture(ranges());
  const stepOf = ({ plain = { text: "" }, general }: TemplateStep) => {
    const { name = "", picture, run, notBefore, mayEnd = false, mayEndAtQuote = false, mayBeDash = false } = plain;
    const pictureLength = picture?.ranges.length ?? 0;
    const [text, textLength] = allocateBytes(plain.text);
    return {
      column: columns.get(name) ?? UNWANTED,
      picture: picture ? allocatePicture(picture) : noPicture,
      pictureLength,
      members: classOf(run ?? NO_RUN),
      least: pictureLength + (run?.least ?? 0),
      most: pictureLength + (run?.most ?? 0),
      text,
      textLength,
      notBefore: notBefore?.charCodeAt(0) ?? NO_BYTE,
      mayEnd,
      mayEndAtQuote,
      mayBeDash,
      general: general ? allocatePattern(general) : 0,
    };
  };

  // Templates share steps.
  const laidOut = new Map([...new Set(templates.flat())].map((step) => [step, stepOf(step)]));
  const targets = [...columns.values()];
  const listed = allocateWords([...targets, 0]);
  const compiled = allocateStructs(
    layout.Template,
    templates.map((steps) => ({
      steps: allocateStructs(
        layout.TemplateStep,
        steps.map((step) => laidOut.get(step)!),
      ),
      stepCount: steps.length,
      columns: listed,
    })),
  );
  return {
    scan(count) {
      clearColumns(targets, count);
      kernel.scanTemplates(0, count, compiled, templates.length);
    },
    explain(row) {
      kernel.scanTemplates(row, row + 1, compiled, templates.length);
      const [at, end] = [outcome.unmetAt || cellStart(RECORDS, row), cellEnd(RECORDS, row)];
      const shown = bytes.toString("utf8", at, Math.min(end, at + SHOWN_BYTES)) + (end - at > SHOWN_BYTES ? "…" : "");
      // Not every part of a pattern has a label.
      if (outcome.unmetAt === 0) return `no such line begins with ${visible(shown)}`;
      const found = at === end ? "the line ends" : `found ${visible(shown)}`;
      return `expected ${labels[outcome.unmetLabel]} at byte ${at - cellStart(RECORDS, row) + 1}, but ${found}`;
    },
  };
}
