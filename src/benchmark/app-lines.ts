// An application's log, as text and as JSON.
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

/** As log4j writes it: stamp, level, thread, logger and message. Errors have a stack trace. */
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

/** Every line has the same four keys first. Then come its call site's own, some of them optional, and the message. */
export function mixedJsonLines(random: Random): () => string {
  const values: (() => unknown)[] = [
    () => random.below(10_000),
    () => random.chance(0.5),
    () => random.hex(8),
    () => random.word(4, 9),
    () => [random.below(9), random.below(99)],
    () => ({ id: random.below(999), tag: random.word(3) }),
  ];
  const member = (key: string, value: () => unknown, share: number) => () =>
    random.chance(share) ? `"${key}":${JSON.stringify(value())},` : "";
  const ownMember = () => member(`x_${random.word(4, 9)}`, random.pick(values), random.chance(0.2) ? 0.5 : 1);
  const latency = member("ms", () => Math.round(Math.exp(random.fraction() * 7) * 100) / 100, 1);
  const sites = listOf(60, () => ({
    members: [...listOf(random.below(7), ownMember), ...(random.chance(0.6) ? [latency] : [])],
    message: messageKind(random),
  }));
  const services = listOf(40, () => random.word(4, 9));
  const levels = LEVELS.map((level) => level.trim().toLowerCase());
  const tick = clock(random, (date) => date.toISOString().slice(0, "2026-03-01T00:00:00".length));
  return () => {
    const { second, ms } = tick();
    const { members, message } = random.popular(sites);
    const time = `${second}.${String(ms).padStart(3, "0")}Z`;
    const source = `"pid":${random.between(1, 8)},"service":"${random.popular(services)}"`;
    const own = members.map((written) => written()).join("");
    return `{"level":"${random.pick(levels)}","time":"${time}",${source},${own}"msg":"${message()}"}`;
  };
}
