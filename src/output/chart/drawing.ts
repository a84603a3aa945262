// What all charts have in common: the page, its colours, and how text and numbers are put on it.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { printable } from "../../core/wording.ts";
import { shortened, widthOf } from "../shown-cells.ts";

export const WIDTH = 800;
export const PADDING = 16;
const FONT_SIZE = 12;
/** A little more than the mean, since the viewer's font is not known. */
const CHARACTER_WIDTH = 7;
const WIDE_EXTRA = 5;
const TITLE_HEIGHT = 30;
const NOTE_HEIGHT = 20;
const MAX_TITLE_LENGTH = 90;
/** Each is distinct from the others, and shows on both backgrounds. */
export const COLORS = ["#3b78e7", "#e8710a", "#1a9c6b", "#d6409f", "#9467e0", "#b39700", "#17a5c2", "#8b949e"];
/** The chart has its own background, so it is legible on any page. It is light where styles are not understood. */
const STYLE = "@media (prefers-color-scheme: dark) { .mapfold { color: #e6edf3 } .mapfold > rect { fill: #0d1117 } }";

const { document } = parseHTML("<html></html>");

/** What is used here of linkedom's elements, whose own types need those of a browser. */
export interface SvgElement {
  textContent: string;
  getAttribute(name: string): string;
  setAttribute(name: string, value: string): void;
  querySelector(selector: string): { remove(): void } | null;
  append(...children: SvgElement[]): void;
}

export interface Drawing {
  title: string;
  /** Side by side within a row. */
  rows: SvgElement[][];
  /** Says what the chart leaves out. */
  omissions: string[];
}

/** Text from the input, on one line and of bounded width. XML has no place for control characters or U+FFFF. */
export function label(text: string, length: number): string {
  const plain = printable(text)
    .replaceAll("\t", "\\t")
    .replaceAll("\n", "\\n")
    .replace(/[\ufffe\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`);
  return shortened(plain, length);
}

export function keysText(keys: string[]): string {
  return keys.map((key) => key || "(none)").join(" · ");
}

/** In usual fonts, capitals and a few others are wider than the rest. */
export function pixelsOf(text: string): number {
  return CHARACTER_WIDTH * widthOf(text) + WIDE_EXTRA * text.replace(/[^A-Zmw@%…]/g, "").length;
}

export function plot(options: Plot.PlotOptions): SvgElement {
  const panel: SvgElement = Plot.plot({ ...options, document, className: "plot" });
  panel.setAttribute("font-size", String(FONT_SIZE));
  // Plot's own style is for a page of HTML.
  panel.querySelector("style")?.remove();
  return panel;
}

function element(name: string, attributes: Record<string, string | number>, text?: string): SvgElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, String(value));
  if (text !== undefined) made.textContent = text;
  return made;
}

/** A file that loads nothing and runs nothing. */
export function svgOf({ title, rows, omissions }: Drawing): string {
  const heading = label(title, MAX_TITLE_LENGTH);
  let y = PADDING + TITLE_HEIGHT;
  const parts = [
    element("text", { x: PADDING, y: y - TITLE_HEIGHT / 2, "font-size": 15, "font-weight": 600 }, heading),
  ];
  for (const row of rows) {
    let x = PADDING;
    for (const panel of row) {
      for (const [name, value] of Object.entries({ x, y, overflow: "visible" }))
        panel.setAttribute(name, String(value));
      x += Number(panel.getAttribute("width"));
    }
    parts.push(...row);
    y += Math.max(...row.map((panel) => Number(panel.getAttribute("height"))));
  }
  for (const note of omissions)
    parts.push(element("text", { x: PADDING, y: (y += NOTE_HEIGHT), "font-size": FONT_SIZE, opacity: 0.75 }, note));
  const size = { width: WIDTH, height: y + PADDING };
  const svg = element("svg", {
    xmlns: "http://www.w3.org/2000/svg",
    class: "mapfold",
    ...size,
    viewBox: `0 0 ${size.width} ${size.height}`,
    color: "#1f2328",
    fill: "currentColor",
    "font-family": "system-ui, sans-serif",
  });
  const background = element("rect", { ...size, rx: 6, fill: "#fff" });
  svg.append(element("title", {}, heading), element("style", {}, STYLE), background, ...parts);
  return `${String(svg)}\n`;
}
