// Tells from the top of tab-separated text how its cells are written: with escapes, in quotes, or as they are.
import { kernel } from "../kernels/kernel.ts";
import { kindOf } from "./cell-kind.ts";
import type { Head } from "./scanner.ts";
import type { ReadSpec } from "./spec.ts";
import { HeadTooShort, latin1Of, topOf } from "./table-head.ts";

export interface TsvStyle {
  style: NonNullable<ReadSpec["tsvStyle"]>;
  /** Why, unless it is the style that mapfold writes. */
  sentence?: string;
  isInDoubt?: boolean;
}

const ESCAPE = /\\[tnr\\]/;

/** The cells in quotes. Nothing if a quote stands where no writer of quoted cells would put it. */
function quotedCells(text: string, separator: string, isCutOff: boolean): string[] | undefined {
  const isEdge = (at: number) => at < 0 || at >= text.length || `${separator}\r\n`.includes(text[at]);
  const quoted = /"[^"]*(?:""[^"]*)*("|$)/g;
  const cells: string[] = [];
  for (const { 0: cell, 1: closing, index } of text.matchAll(quoted)) {
    if (!isEdge(index - 1) || !isEdge(index + cell.length)) return undefined;
    if (!closing) return isCutOff ? cells : undefined;
    cells.push(cell.slice(1, -1));
  }
  return cells;
}

/**
 * mapfold writes a quote as any other character. So quotes that no cell needed count only under a header, which its
 * output lacks by default.
 */
function quotedStyle(text: string, separator: string, isCutOff: boolean): TsvStyle | undefined {
  const lines = text.split(/[\r\n]+/).filter((line) => line && (line[0] !== "#" || line.includes(separator)));
  const cells = quotedCells(lines.join("\n"), separator, isCutOff);
  if (!cells?.length) return undefined;
  const firstCells = lines[0].split(separator);
  const isCut = (cell: string) => cell.includes(separator) || cell.includes("\n");
  const areLinesRows = lines.every((line) => line.split(separator).length === firstCells.length);
  // Quotes from two cells only happen to pair up.
  if (cells.some(isCut) && areLinesRows && firstCells.length > 1) return undefined;
  const hasHeader = firstCells.every((cell) => kindOf(cell) === "text" || cell === "");
  const isPlainly = cells.some((cell) => isCut(cell) || cell.includes('"')) || (hasHeader && lines[0].includes('"'));
  if (!isPlainly && (!hasHeader || ESCAPE.test(text))) return undefined;
  const sentence = `its cells are in quotes${isPlainly ? "" : "; if the quotes are part of the text, add --tsv-style escaped"}`;
  return { style: "quoted", sentence, isInDoubt: !isPlainly };
}

export function tsvStyleOf(head: Head, separator: string): TsvStyle {
  const top = topOf(head);
  if (!top.isWhole) throw new HeadTooShort();
  const whole = latin1Of(top);
  // Half a line would show half an escape, or too few cells.
  const text = top.atEnd ? whole : whole.slice(0, Math.max(whole.lastIndexOf("\n"), whole.lastIndexOf("\r"), 0));
  const quoted = text.includes('"') && quotedStyle(text, separator, !top.atEnd);
  if (quoted) return quoted;
  if (!kernel.hasStrayBackslash(top.start, top.start + text.length, separator.charCodeAt(0)))
    return { style: "escaped" };
  return { style: "plain", sentence: "a backslash is part of the text, since some are no escapes" };
}
