import type { Progress, Stats } from "../core/stats.ts";
import { clamp, formatSize } from "../core/units.ts";
import { formatCounted, formatShare, formatTime, perSecond } from "../report/wording.ts";

// The line is drawn here because progress-bar libraries save and restore the cursor, which erases a job's own prints.
// The cursor is never hidden and never leaves the line, so anyone may write CLEAR_LINE and then print.
const CLEAR_LINE = "\r\x1b[K";
const CYAN = "\x1b[36m";
const DEFAULT_COLOR = "\x1b[39m";
const BAR_COLUMNS = 20;
/** Also the wait before the first drawing, so that a quick job shows none. */
const REDRAW_MS = 150;

export type Terminal = Pick<NodeJS.WriteStream, "columns" | "hasColors"> & { write(text: string): unknown };

export interface ProgressLine {
  update(progress: Progress): void;
  /** Clears the line. Later updates are ignored. */
  stop(): void;
}

export function startProgress(terminal: Terminal = process.stderr): ProgressLine {
  let phaseStart: Progress | undefined;
  let drawnAtMs = 0;
  let stopped = false;
  return {
    update(progress) {
      if (progress.phase !== phaseStart?.phase || progress.step !== phaseStart.step) phaseStart = progress;
      if (stopped || progress.elapsedMs - drawnAtMs < REDRAW_MS) return;
      drawnAtMs = progress.elapsedMs;
      terminal.write(CLEAR_LINE + fitLine(progress, phaseStart, terminal));
    },
    stop() {
      if (!stopped && drawnAtMs > 0) terminal.write(CLEAR_LINE);
      stopped = true;
    },
  };
}

/** A line that wrapped could not be cleared, so a narrow terminal loses the bar, and then the end of the text. */
function fitLine(progress: Progress, phaseStart: Progress, terminal: Terminal): string {
  const { phase, step, steps, doneBytes, totalBytes } = progress;
  const room = (terminal.columns || 80) - 1;
  const label = steps > 1 ? `step ${step + 1}/${steps} ${phase}` : phase;
  const figures = describeFigures(progress, phaseStart);
  const text = `${label}  ${figures}`;
  const barColumns = Math.min(BAR_COLUMNS, room - text.length - 1);
  if (!totalBytes || barColumns < BAR_COLUMNS / 2) return text.slice(0, room);
  const filled = Math.round(clamp(doneBytes / totalBytes, 0, 1) * barColumns);
  const bar = "█".repeat(filled).padEnd(barColumns, "░");
  // hasColors() follows NO_COLOR and FORCE_COLOR.
  return `${label} ${terminal.hasColors() ? CYAN + bar + DEFAULT_COLOR : bar}  ${figures}`;
}

function describeFigures({ doneBytes, totalBytes, elapsedMs }: Progress, phaseStart: Progress): string {
  const figures = totalBytes
    ? [formatShare(Math.min(doneBytes / totalBytes, 1)), `${formatSize(doneBytes)} of ${formatSize(totalBytes)}`]
    : [formatSize(doneBytes)];
  const bytesPerSecond = perSecond(doneBytes - phaseStart.doneBytes, elapsedMs - phaseStart.elapsedMs);
  if (bytesPerSecond > 0) {
    figures.push(`${formatSize(bytesPerSecond)}/s`);
    const leftBytes = (totalBytes ?? 0) - doneBytes;
    if (leftBytes > 0) figures.push(`${formatTime((leftBytes / bytesPerSecond) * 1000)} left`);
  }
  return figures.join("  ");
}

/** Has no line end. */
export function summaryLine({ counters, steps, elapsedMs, workers, peakRssBytes }: Stats): string {
  const cached = counters.cachedBytes > 0 ? `, ${formatSize(counters.cachedBytes)} of it from the cache` : "";
  const input = `${formatCounted(counters.mapInputRecords, "record")} (${formatSize(counters.inputBytes)}${cached})`;
  const rate = `${formatSize(perSecond(counters.inputBytes, elapsedMs))}/s`;
  const chain = steps.length > 1 ? `${steps.length} steps, ` : "";
  const means = `${rate}, ${chain}${formatCounted(workers, "worker")}, peak memory ${formatSize(peakRssBytes)}`;
  return `Read ${input} and wrote ${formatCounted(counters.outputRecords, "record")} in ${formatTime(elapsedMs)}: ${means}`;
}
