// Makes the inputs and keeps them. An input is a kind of `mapfold generate`, or one of DERIVED.
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, createReadStream, createWriteStream, existsSync, mkdirSync } from "node:fs";
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip, gunzipSync, gzipSync } from "node:zlib";
import { formatSize } from "../dist/benchmark.js";
import { LOG_FORMATS } from "./log-formats.mjs";
import { MAPFOLD } from "./programs.mjs";

const GCIDE = "/usr/share/dictd/gcide.dict.dz";

/** A graph is sized by its edges, so that the usual size of the suite stands for a round number of them. */
const EDGES_PER_GIB = 10_000_000;

function generate(kind, amount, seed, path) {
  const [node, ...args] = [...MAPFOLD, "generate", kind, ...amount, "--seed", `${seed}`];
  execFileSync(node, [...args, "-o", path], { stdio: "inherit" });
}

const piped = (kind, transform) => async (path, source) =>
  pipeline(createReadStream(await inputPath(kind, source)), transform(), createWriteStream(path));

/** A line that becomes empty is left out. `top` and `bottom` stand around the others. */
const rewritten = (kind, rewrite, top, bottom) =>
  piped(
    kind,
    () =>
      async function* (blocks) {
        let carried = "";
        if (top) yield `${top}\n`;
        for await (const block of blocks.setEncoding("utf8")) {
          const lines = (carried + block).split("\n");
          carried = lines.pop();
          yield lines
            .map(rewrite)
            .filter(Boolean)
            .map((line) => `${line}\n`)
            .join("");
        }
        if (bottom) yield `${bottom}\n`;
      },
  );

const asLogfmt = ({ req, msg, ...rest }) =>
  `${Object.entries({ ...rest, ...req })
    .map((pair) => pair.join("="))
    .join(" ")} msg=${JSON.stringify(msg)}`;

/** Without their quotes. The generator quotes only cells that hold a comma. */
const cellsOf = (line) => line.match(/"[^"]*"|[^,]+/g).map((cell) => cell.replaceAll('"', ""));

const twoDigits = (number) => String(Math.floor(number)).padStart(2, "0");

/** An order as a day-first stamp, its item, and a length of time with a unit. */
function asDuration([order, , , item, quantity, amount]) {
  if (order === "order") return "day,item,took";
  const stamp = `${twoDigits(1 + (order % 28))}/${twoDigits(quantity)}/2026 ${twoDigits(amount % 24)}:${twoDigits(amount % 60)}`;
  return `${stamp},${item.replace(", ", " ")},${Math.floor(amount)}ms`;
}

const withSpans = ({ time, trace, service, req, ms }) => ({
  time,
  trace,
  spans: [service, ...req.route.split("/").slice(1)].map((name) => ({ name, ms })),
});

const DERIVED = {
  ...Object.fromEntries(
    ["access", "app", "text", "lines", "records"].map((kind) => [`${kind}.gz`, piped(kind, createGzip)]),
  ),
  "sales.tsv": rewritten("sales", (line) => cellsOf(line).join("\t")),
  "sales-quoted": rewritten("sales", (line) => `"${cellsOf(line).join('","')}"`),
  "amounts.kv": rewritten("sales", (line) => line.replace(/^order.*/, "").replace(/^\d+,(\w+),.*,/, "$1\t")),
  "events.logfmt": rewritten("jsonl", (line) => asLogfmt(JSON.parse(line))),
  "durations.csv": rewritten("sales", (line) => asDuration(cellsOf(line))),
  "spans.jsonl": rewritten("jsonl", (line) => JSON.stringify(withSpans(JSON.parse(line)))),
  "array.json": rewritten("jsonl", (line) => `${line},`, "[", '{"service":"last"}]'),
  "indented.json": rewritten("jsonl", (line) => JSON.stringify(JSON.parse(line), null, 2)),
  ...Object.fromEntries(
    Object.entries(LOG_FORMATS).map(([name, { from, rewrite, top }]) => [name, rewritten(from, rewrite, top)]),
  ),
  "access-30-gz": async (path, source) => cut(await inputPath("access", source), path, 30, ".log.gz", gzipSync),
  "access-31-days-gz": makeDays,
  "access-5000-files": async (path, source) => cut(await inputPath("access", source), path, 5000, ".log"),
  gcide: repeatDictionary,
  edges: (path, { sizeBytes, seed }) =>
    generate("graph", ["--rows", `${Math.round((sizeBytes / 2 ** 30) * EDGES_PER_GIB)}`], seed, path),
};

function fileName(input) {
  if (input.endsWith(".gz")) return `${fileName(input.slice(0, -3))}.gz`;
  if (input.includes(".")) return input;
  if (input.startsWith("access-")) return input;
  if (input === "access" || input === "app") return `${input}.log`;
  if (input.includes("json")) return `${input}.jsonl`;
  return /sales|csv|keys/.test(input) ? `${input}.csv` : `${input}.txt`;
}

/** What has to be installed to make this input, if anything. */
export function inputLacks(input) {
  return input === "gcide" && !existsSync(GCIDE) ? "Debian's dict-gcide" : undefined;
}

/** `source` is { folder, sizeBytes, seed }. An input gets its name only once it is whole. */
export async function inputPath(input, source) {
  const { sizeBytes, seed } = source;
  const folder = join(source.folder, `${sizeBytes}-bytes-seed-${seed}`);
  const path = join(folder, fileName(input));
  if (existsSync(path)) return path;
  console.error(`making ${formatSize(sizeBytes)} of ${input}`);
  const unfinished = `${path}.unfinished`;
  mkdirSync(folder, { recursive: true });
  rmSync(unfinished, { recursive: true, force: true });
  if (input in DERIVED) await DERIVED[input](unfinished, source);
  else generate(input, ["--size", `${sizeBytes}`], seed, unfinished);
  renameSync(unfinished, path);
  return path;
}

/**
 * Copies an input into `folder`, once. A file that was just written is in the page cache, and in the same state for
 * every row; how quickly an older one reads depends on what the system has done with it since.
 */
export function cachedCopy(path, folder) {
  const copy = join(folder, basename(path));
  if (existsSync(copy)) return copy;
  cpSync(path, copy, { recursive: true });
  execFileSync("sync");
  return copy;
}

/** Cuts a file at line ends into a folder of at most `pieces` files. */
async function cut(file, folder, pieces, extension, encode = (bytes) => bytes) {
  mkdirSync(folder);
  let carried = Buffer.alloc(0);
  let number = 0;
  for await (const block of createReadStream(file, { highWaterMark: Math.ceil(statSync(file).size / pieces) })) {
    const bytes = Buffer.concat([carried, block]);
    const end = bytes.lastIndexOf("\n") + 1;
    carried = bytes.subarray(end);
    if (end > 0) writeFileSync(join(folder, `${number++}${extension}`), encode(bytes.subarray(0, end)));
  }
}

/** One log, cut into 31 days that each have an eighth of the size. */
async function makeDays(path, source) {
  const days = 31;
  const folder = `${path}-whole`;
  const log = await inputPath("access", { ...source, folder, sizeBytes: Math.round((days * source.sizeBytes) / 8) });
  await cut(log, path, days, ".log.gz", gzipSync);
  rmSync(folder, { recursive: true });
}

/** Real English. It is made valid UTF-8 with only spaces between words, because the peers' queries need that. */
function repeatDictionary(path, { sizeBytes }) {
  const text = gunzipSync(readFileSync(GCIDE)).toString("latin1");
  const copy = Buffer.from(`${text.replace(/[^\n!-~\xa1-\xff]/g, " ")}\n`);
  for (let leftBytes = sizeBytes; leftBytes > 0; leftBytes -= copy.length) {
    appendFileSync(path, leftBytes < copy.length ? copy.subarray(0, copy.indexOf("\n", leftBytes) + 1) : copy);
  }
}
