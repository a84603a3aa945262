// The result of `mapfold bench` as Markdown, which reads well in a terminal too.
import { markdownTable } from "markdown-table";
import type { PhaseName } from "../core/stats.ts";
import { formatSize } from "../core/units.ts";
import { counted, printable } from "../core/wording.ts";
import type { BenchResult, JobRow, RivalRow, Timing } from "./bench-result.ts";
import { describeDifference } from "./kept-output.ts";

const TIMING_HEADER = ["median", "spread", "CPU", "peak memory"];
const MAX_COMMAND_LENGTH = 50;
const TEXT_COLUMNS = ["command", "output"];

/** Below a second, hundredths would be too coarse to compare. */
const digits = (seconds: number) => seconds.toFixed(seconds < 1 ? 3 : 2);

function timingCells({ medianSeconds, minSeconds, maxSeconds, cpuSeconds, peakRssBytes }: Timing): string[] {
  return [
    `${digits(medianSeconds)} s`,
    `${digits(minSeconds)}-${digits(maxSeconds)} s`,
    cpuSeconds === undefined ? "-" : `${cpuSeconds.toFixed(2)} s`,
    peakRssBytes === undefined ? "-" : formatSize(peakRssBytes),
  ];
}

function settingsHeader([{ scan }]: JobRow[]): string[] {
  return [...Object.keys(scan), "workers"];
}

function settingsCells({ scan, workers, workersUsed }: JobRow): string[] {
  return [...Object.values(scan), workersUsed === workers ? `${workers}` : `${workers} (used ${workersUsed})`];
}

function table(header: string[], rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => cell.replaceAll("|", "\\|")));
  return markdownTable([header, ...cells], { align: header.map((name) => (TEXT_COLUMNS.includes(name) ? "l" : "r")) });
}

function shortCommand({ command }: RivalRow): string {
  const line = command.replace(/\s+/g, " ");
  return line.length > MAX_COMMAND_LENGTH ? `${line.slice(0, MAX_COMMAND_LENGTH - 1)}…` : line;
}

function jobTable(rows: JobRow[]): string {
  const phases = [...new Set(rows.flatMap((row) => Object.keys(row.phaseSeconds) as PhaseName[]))];
  const showsOutput = rows.some(({ output }) => output !== "equal");
  return table(
    [...settingsHeader(rows), ...TIMING_HEADER, "MB/s", "speed-up", ...phases, ...(showsOutput ? ["output"] : [])],
    rows.map((row, index) => [
      ...settingsCells(row),
      ...timingCells(row),
      row.megabytesPerSecond.toFixed(1),
      `${row.speedUp.toFixed(2)}x`,
      ...phases.map((name) => `${(row.phaseSeconds[name] ?? 0).toFixed(2)} s`),
      ...(showsOutput ? [index === 0 && row.output === "equal" ? "" : row.output] : []),
    ]),
  );
}

function rivalTable(rows: JobRow[]): string {
  const ratio = (rival: RivalRow) =>
    `${rival.ratio.toFixed(2)}x (${rival.minRatio.toFixed(2)}-${rival.maxRatio.toFixed(2)})`;
  return table(
    [...settingsHeader(rows), "command", ...TIMING_HEADER, "time over the job's", "output"],
    rows.flatMap((row) => {
      const settings = settingsCells(row);
      const blanks = settings.map(() => "");
      return [
        [...settings, "the job", ...timingCells(row), "", ""],
        ...row.vs.map((rival) => [...blanks, shortCommand(rival), ...timingCells(rival), ratio(rival), rival.output]),
      ];
    }),
  );
}

function differenceNote(rival: RivalRow): string[] {
  if (rival.output !== "different") return [];
  const where = describeDifference(rival.difference!, ["the job", "the command"]);
  return [
    `The output of '${shortCommand(rival)}' differs, ${where}${rival.stderr ? `\nIts stderr: ${rival.stderr}` : ""}`,
  ];
}

function verdictOnRuns({ sameOutput, rows }: BenchResult): string {
  if (!sameOutput) return "The job's runs gave different output.";
  if (rows.some(({ output }) => output !== "equal")) return "The job's output depends on the values of --scan.";
  return rows[0].vs.length > 0 ? "All runs of the job gave the same output." : "All runs gave the same output.";
}

export function renderBench(result: BenchResult): string {
  const { environment, job, inputBytes, rows } = result;
  const { version, processor, cores, date } = environment;
  const rivals = rows.flatMap((row) => row.vs);
  const input = rows.every((row) => row.inputBytes === inputBytes) ? `: ${formatSize(inputBytes)} of input` : "";
  const blocks = [
    `${job.join(" ")}${input}\nmapfold ${version} on ${counted(cores, "core")} (${processor}), ${date.split("T")[0]}`,
    jobTable(rows),
    ...(rivals.length > 0 ? [rivalTable(rows)] : []),
    verdictOnRuns(result),
    ...new Set(rivals.flatMap(differenceNote)),
  ];
  return printable(blocks.join("\n\n"));
}
