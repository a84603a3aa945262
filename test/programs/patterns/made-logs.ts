// Logs whose templates are known, in the styles of many systems. A model wrote the templates, so their labels are its own.
//
// In `logs/`, a line with # names a system, and each other line is a template. {kind} is a value of that kind, {kind?} may
// be empty, {kind*} and {kind,} are lists with spaces and commas, and {(a|b)} is one of those texts.
import { readFileSync } from "node:fs";
import { listOf, Random } from "../../../src/benchmark/random.ts";

const words = (text: string) => text.split(" ");
const USERS = words("root ann bo carla deploy www-data jsmith mei olga fred backup ivan test2 priya j.doe news");
const GUESSES = [
  ...USERS,
  ...words("admin test guest oracle support user ftp pi ubnt git 1234 default nagios mysql a"),
];
const THINGS = words(
  "orders billing search users mailer inventory cron audit web_front img-cache reports default auth cups",
);
const HOSTS = words("alder birch cedar node-17 node-4 db2 worker03.lan.example.org gateway elm");
const NAMES = words("Paris Weather Notes Backup Clock Miller Ortega Data Calendar Photos Lima Zoë");
const TEXT = words("red winter boots cheap alarm sync audio mix great fit launch window small blue lamp never again");
const MONTHS = words("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec");
const WEEKDAYS = words("Mon Tue Wed Thu Fri Sat Sun");
const TOKEN_LETTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"];

function valueMakers(random: Random): Record<string, () => string> {
  const oneOf = (list: string[]) => () => random.pick(list);
  const n = () => String(random.below(10 ** random.between(1, 5)));
  const two = (limit: number) => String(random.below(limit)).padStart(2, "0");
  const float = () => `${n()}.${random.below(100)}`;
  const ip = () => listOf(4, () => random.below(256)).join(".");
  const thing = oneOf(THINGS);
  const domain = () => `${random.pick(["", "www.", "cdn.", "a7."])}${random.pick(TEXT)}.${random.pick(["com", "org"])}`;
  const path = () => `/${listOf(random.between(1, 4), thing).join("/")}${random.pick(["", ".log", "/7.dat", "/"])}`;
  const size = () => `${float()} ${random.pick(["B", "KB", "MB", "GiB"])}`;
  const clock = () => `${two(24)}:${two(60)}:${two(60)}`;
  const route = () => path() + random.pick(["", "", `?q=${thing()}`, `?id=${n()}&view=${thing()}`]);
  return {
    n,
    float,
    ip,
    thing,
    domain,
    path,
    size,
    clock,
    route,
    signed: () => random.pick(["", "-"]) + n(),
    hex: () => random.hex(8),
    "0x": () => `0x${random.hex(8)}`,
    uuid: () => [8, 4, 4, 4, 8].map((length) => random.hex(length)).join("-"),
    token: () => listOf(12, oneOf(TOKEN_LETTERS)).join(""),
    id: () => `${random.pick(["task", "part"])}_${n()}_${n()}`,
    block: () => `rep_${random.pick(["", "-"])}${n()}${n()}`,
    node: () => `R${two(40)}-M${random.below(2)}-N${random.hex(1).toUpperCase()}`,
    addr: () => `${ip()}:${n()}`,
    ip6: () => `fe80::${listOf(4, () => random.hex(4)).join(":")}`,
    mac: () => listOf(6, () => random.hex(2)).join(":"),
    host: oneOf(HOSTS),
    peer: () => random.pick([ip, ip, domain, () => "unknown"])(),
    user: () => random.popular(USERS),
    guess: oneOf(GUESSES),
    email: () => `${random.pick(USERS)}@${domain()}`,
    url: () => `${random.pick(["http", "https"])}://${domain()}${route()}`,
    package: () => random.pick(["android", `com.${thing()}`, `com.example.${thing()}`, `org.${thing()}.app`]),
    class: () => `org.example.${thing()}.${random.pick(NAMES)}Handler`,
    Name: oneOf(NAMES),
    words: () => listOf(random.between(1, 4), oneOf(TEXT)).join(" "),
    bool: oneOf(["true", "false"]),
    duration: () => random.pick([`${n()}ms`, `${float()}s`, `${n()} ms`, `${n()} seconds`, "1 minute", `${n()}µs`]),
    bytes: () => `${n()} bytes${random.chance(0.5) ? ` (${size()})` : ""}`,
    span: () => (random.chance(0.3) ? "<1 sec" : `${two(60)}:${two(60)}`),
    month: oneOf(MONTHS),
    weekday: oneOf(WEEKDAYS),
    date: () =>
      `${random.pick(WEEKDAYS)} ${random.pick(MONTHS)} ${String(random.between(1, 28)).padStart(2)} ${clock()} 2024`,
  };
}

/** Headers that no named format reads. `{level}` and `{source}` are the same for all lines of a template. */
const HEADERS = [
  "- {n} {weekday} {month} {n} {clock} {host} {source}[{n}]: ",
  "{node} {n}.{n}.{n} {level} {source} ",
  "{n}-{clock}:{n}|{source}|{n}|",
  "{host} [{weekday} {month} {n} {clock} 2024] [{level}] [{(main|pool-1-thread-3|Event loop|IO handler 7 on 80)}] {source}: ",
];

export function templatesIn(name: string): Map<string, string[]> {
  const sections = readFileSync(new URL(`logs/${name}.txt`, import.meta.url), "utf8")
    .split(/^# /m)
    .slice(1);
  return new Map(sections.map((section) => section.trimEnd().split("\n")).map(([system, ...lines]) => [system, lines]));
}

export interface MadeLog {
  lines: string[];
  /** The number of each line's template. */
  labels: number[];
}

/** A few templates have most lines, as in real logs. */
export function makeLog(templates: string[], lineCount: number, seed: number, hasHeaders: boolean): MadeLog {
  const random = new Random(seed);
  const makers = valueMakers(random);
  const fill = (template: string) =>
    template.replaceAll(
      /\{(?:\((.*?)\)|(\w+)([?*,]?))\}/g,
      (_, choices: string | undefined, kind: string, mark: string) => {
        if (choices) return random.pick(choices.split("|"));
        const count = mark === "" ? 1 : mark === "?" ? random.below(2) : random.between(1, 5);
        return listOf(count, makers[kind]).join(mark === "," ? ", " : " ");
      },
    );
  const header = hasHeaders ? random.pick(HEADERS) : "";
  const kinds = templates
    .map((template, label) => {
      const own = header
        .replace("{level}", random.pick(words("INFO INFO WARN error")))
        .replace("{source}", makers.thing);
      return { template: own + template, label, place: random.fraction() };
    })
    .sort((a, b) => a.place - b.place);
  const chosen = listOf(lineCount, () => (random.chance(0.02) ? random.pick(kinds) : random.popular(kinds)));
  return { lines: chosen.map(({ template }) => fill(template)), labels: chosen.map(({ label }) => label) };
}
