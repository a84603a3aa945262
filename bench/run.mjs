// `npm run bench`: times mapfold and its peers in turn, checks that they agree, and prints a Markdown table.
import { mkdirSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { arch, availableParallelism, platform, totalmem } from "node:os";
import { join, resolve } from "node:path";
import yargs from "yargs";
import { formatSize, interruptible, parseCount, parseSize } from "../dist/benchmark.js";
import { inProject } from "./programs.mjs";
import { runRow } from "./run-row.mjs";
import { judge, renderVerdicts } from "./verdict.mjs";

const HELP = `Examples:
  npm run bench
  npm run bench -- --size 128M --rows log,job-* --peers duckdb,readline
  npm run bench -- --suite shapes --size 10M

"npm run bench:install" installs DuckDB and Polars. Hadoop and Spark need SPARK_HOME, and the peers' memory GNU time.
The exit status is 1 if a run fails, outputs differ, or a target is missed.`;

const commaList = (text) => String(text).toLowerCase().split(",");

const options = yargs(process.argv.slice(2))
  .usage(HELP)
  .options({
    suite: {
      choices: [
        "speed",
        "memory",
        "scale",
        "shapes",
        "ways",
        "questions",
        "groups",
        "formats",
        "files",
        "join",
        "job-files",
        "pagerank",
        "cache",
      ],
      default: "speed",
    },
    size: { type: "string", default: "1G", coerce: (size) => parseSize("--size", size), describe: "Of each input" },
    repeats: { type: "string", default: "3", coerce: (count) => parseCount("--repeats", count, 1) },
    seed: { type: "string", default: "1", coerce: (seed) => parseCount("--seed", seed, 0) },
    data: { type: "string", defaultDescription: "build/bench", describe: "The folder where inputs are kept" },
    rows: { type: "string", coerce: commaList, describe: "Only these rows; a name may end in *" },
    peers: {
      type: "string",
      coerce: commaList,
      describe: "Only these: duckdb, polars, unix, ripgrep, readline, hadoop, spark",
    },
    list: { type: "boolean", describe: "Print the names of the suite's rows" },
  })
  .version(false)
  .strict()
  .parseSync();

/** Rivals that are mapfold itself under other settings are always run. */
const OTHER_ENGINES = ["duckdb", "polars", "unix", "ripgrep", "readline", "hadoop", "spark"];

function wantsPeer(name) {
  const [peer] = name.toLowerCase().split(" ");
  return !options.peers || !OTHER_ENGINES.includes(peer) || options.peers.includes(peer);
}

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function pickRows(rows) {
  const matches = (pattern, { name }) =>
    pattern.endsWith("*") ? name.toLowerCase().startsWith(pattern.slice(0, -1)) : name.toLowerCase() === pattern;
  const unknown = options.rows?.find((pattern) => !rows.some((row) => matches(pattern, row)));
  if (unknown !== undefined) refuse(`The ${options.suite} suite has no row "${unknown}"; --list names its rows.`);
  return rows.filter((row) => options.rows?.some((pattern) => matches(pattern, row)) ?? true);
}

function requireFreeDisk(folder, neededBytes) {
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize >= neededBytes) return;
  refuse(`This needs ${formatSize(neededBytes)} in ${folder}, which has ${formatSize(bavail * bsize)}; see --data.`);
}

async function runSuite(suite, signal) {
  const data = resolve(options.data ?? inProject("build/bench"));
  const keepsInputs = !suite.diskPerInputByte;
  mkdirSync(data, { recursive: true });
  if (!keepsInputs) requireFreeDisk(data, suite.diskPerInputByte * options.size);
  const verdicts = [];
  for (const row of pickRows(suite.rows)) {
    const folder = keepsInputs ? data : mkdtempSync(join(data, "inputs-"));
    const source = { folder, sizeBytes: options.size, seed: options.seed, isKept: keepsInputs };
    try {
      verdicts.push(judge(await runRow(row, { source, repeats: options.repeats, wantsPeer, signal })));
    } finally {
      if (!keepsInputs) rmSync(folder, { recursive: true });
    }
  }
  return suite.ranked ? verdicts.sort((a, b) => (a.ratio ?? 0) - (b.ratio ?? 0)) : verdicts;
}

const suite = await import(`./suites/${options.suite}.mjs`);
const unknownPeer = options.peers?.find((peer) => peer !== "none" && !OTHER_ENGINES.includes(peer));
if (unknownPeer !== undefined) refuse(`There is no peer "${unknownPeer}": use ${OTHER_ENGINES.join(", ")} or none.`);

if (options.list) {
  for (const { name } of suite.rows) console.log(name);
} else {
  const verdicts = await interruptible((signal) => runSuite(suite, signal));
  const machine = `${availableParallelism()} cores, ${formatSize(totalmem())}, ${platform()} ${arch()}`;
  console.log(
    `Suite ${options.suite}: ${formatSize(options.size)}, seed ${options.seed}. ${machine}, Node ${process.version}.`,
  );
  console.log(`Whole-process time (median of ${options.repeats}; slow programs run once) and peak memory.\n`);
  console.log(renderVerdicts(verdicts));
  if (verdicts.some(({ misses }) => misses.length > 0)) process.exitCode = 1;
}
