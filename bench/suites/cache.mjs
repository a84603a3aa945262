// A daily question of a folder of gzipped logs: 30 days that were asked before, and one new day. A day has an eighth of
// --size, so 128 MiB by default.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { duckdb, MAPFOLD, mapfold } from "../programs.mjs";
import * as sql from "../queries.mjs";

const input = "access-31-days-gz";
const BY_PATH = ["group", "--by", "path", "--agg", "count,sum:bytes"];
const memoryCap = "256M";
const CAPPED = [...BY_PATH, "--memory", memoryCap];

/** The folder that the timer deletes after each run, so every run begins with a cache of its own. */
const cacheOption = ({ output }) => ["--cache", join(dirname(output), "cache")];

const uncached = (args) => ({ ...mapfold(...args), name: "no cache" });

const firstRun = (args) => ({
  name: "mapfold",
  argv: (days, paths) => mapfold(...args, ...cacheOption(paths)).argv(days, paths),
});

/** The timer asks for the command before it starts the clock. That is when the cache is filled with the earlier days. */
const rerun = (args) => ({
  name: "mapfold",
  argv(days, paths) {
    const earlier = readdirSync(days).sort().slice(0, -1);
    const [node, ...words] = [...MAPFOLD, ...args, ...cacheOption(paths), ...earlier.map((day) => join(days, day))];
    execFileSync(node, words, { stdio: ["ignore", "ignore", "inherit"] });
    return firstRun(args).argv(days, paths);
  },
});

export const rows = [
  { name: "rerun", input, subject: rerun(BY_PATH), rivals: [uncached(BY_PATH)], target: 6, goal: 15 },
  { name: "rerun-duckdb", input, subject: rerun(BY_PATH), rivals: [duckdb(sql.BYTES_BY_PATH)], target: 10 },
  { name: "first-run", input, subject: firstRun(BY_PATH), rivals: [uncached(BY_PATH)], target: 1 / 1.2 },
  { name: "capped-first-run", input, subject: firstRun(CAPPED), witness: uncached(BY_PATH), memoryCap },
  { name: "capped-rerun", input, subject: rerun(CAPPED), witness: uncached(BY_PATH), memoryCap },
];
