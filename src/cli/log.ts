import { choice, flag, section } from "../core/options.ts";
import { printable } from "../core/wording.ts";

const LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

/** What the command prints beside its result. */
export const LOG_OPTIONS = section("Reporting:", {
  quiet: flag("Print no progress, summary or counters", "q"),
  logLevel: choice("Log to stderr at this level: debug, info, warn or error", LEVELS),
  logJson: flag("Log as JSON lines"),
});

function readable(line: string): string {
  const { level, time, msg, ...fields } = JSON.parse(line);
  const pairs = Object.entries(fields).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  return printable(`${new Date(time).toISOString()} ${level} ${msg}${pairs.join("")}\n`);
}

/** A synchronous logger on stderr, so that no line is lost at a signal. pino is loaded only when logs are asked for. */
export async function createLogger(level = "info", asJson = false) {
  const { default: pino } = await import("pino");
  const stderr = pino.destination({ dest: 2, sync: true });
  const options = { level, base: undefined, formatters: { level: (label: string) => ({ level: label }) } };
  return pino(options, asJson ? stderr : { write: (line: string) => stderr.write(readable(line)) });
}
