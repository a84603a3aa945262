import { UsageError } from "../core/errors.ts";
import { printable } from "../core/wording.ts";

const LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];

function readable(line: string): string {
  const { level, time, msg, ...fields } = JSON.parse(line);
  const pairs = Object.entries(fields).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  return printable(`${new Date(time).toISOString()} ${level} ${msg}${pairs.join("")}\n`);
}

/** A synchronous logger on stderr, so that no line is lost at a signal. pino is loaded only when logs are asked for. */
export async function createLogger(level = "info", asJson = false) {
  if (!LEVELS.includes(level)) throw new UsageError(`--log-level needs one of ${LEVELS.join(", ")}, not "${level}"`);
  const { default: pino } = await import("pino");
  const stderr = pino.destination({ dest: 2, sync: true });
  const options = { level, base: undefined, formatters: { level: (label: string) => ({ level: label }) } };
  return pino(options, asJson ? stderr : { write: (line: string) => stderr.write(readable(line)) });
}
