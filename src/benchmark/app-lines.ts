// An application's log as log4j writes it: stamp, level, thread, logger and message. Errors have a stack trace.
import { clock } from "./log-lines.ts";
import { listOf, type Random } from "./random.ts";

const LEVELS = [...listOf(40, () => "INFO "), ...listOf(12, () => "DEBUG"), ...listOf(3, () => "WARN "), "ERROR"];
const TIMEOUT_SHARE = 0.001;
const REQUEST_SHARE = 0.2;

const address = (random: Random) => [10, random.below(256), random.below(256), random.below(256)].join(".");

function className(random: Random): string {
  const parts = listOf(2, () => random.word(4, 8).replace(/^./, (letter) => letter.toUpperCase()));
  return `com.example.${random.word(4, 9)}.${parts.join("")}`;
}

/** One call site's messages: fixed words, and values that differ each time. */
function messageKind(random: Random): () => string {
  const values = [
    () => String(random.below(100_000)),
    () => `${random.below(5000)}ms`,
    () => random.hex(8),
    () => address(random),
    () => `/var/${random.word(3)}/${random.below(100)}.dat`,
  ];
  const pieces = listOf(random.between(4, 10), () => {
    const word = random.word(2, 9);
    return random.chance(0.25) ? random.pick(values) : () => word;
  });
  return () => pieces.map((piece) => piece()).join(" ");
}

export function appLines(random: Random): () => string {
  const loggers = listOf(400, () => className(random));
  const exceptions = listOf(30, () => `${className(random)}Exception`);
  const threads = listOf(60, (index) => (index % 2 ? `http-nio-8080-exec-${index}` : `pool-${index}-thread-1`));
  const users = [...listOf(2000, () => random.word(4, 9)), "José", "Zoë", "李雷"];
  const kinds = listOf(300, () => messageKind(random));
  const tick = clock(random, (date) => date.toISOString().replace(/T(.{8}).*/, " $1"));
  const message = () => {
    if (random.chance(TIMEOUT_SHARE)) return `Connection timed out to ${address(random)}`;
    if (random.chance(REQUEST_SHARE))
      return `handled request for user=${random.pick(users)} in ${random.below(3000)}ms`;
    return random.popular(kinds)();
  };
  const frame = () => `\tat ${random.pick(loggers)}.${random.word(4, 9)}(Main.java:${random.below(900)})`;
  return () => {
    const { second, ms } = tick();
    const level = random.pick(LEVELS);
    const source = `[${random.pick(threads)}] ${random.popular(loggers)}`;
    const line = `${second}.${String(ms).padStart(3, "0")} ${level} ${source} - ${message()}`;
    if (level !== "ERROR") return line;
    const cause = `${random.popular(exceptions)}: ${random.popular(kinds)()}`;
    return [line, cause, ...listOf(random.between(3, 10), frame)].join("\n");
  };
}
