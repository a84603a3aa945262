// The cache's folder: its size, its privacy, damage, a full disk, kills, and runs that share it.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { cli, mapfold } from "../helpers.ts";
import { started, until } from "../running.ts";
import { shell, works } from "../shell.ts";
import { Workplace } from "./workplace.ts";

const SORT = { call: "sort" } as const;

/** Four files of about 100 KB, whose runs are as large. */
function fourFiles(): Workplace {
  const lines = (file: number) =>
    Array.from({ length: 10_000 }, (_, n) => `${(n * 7919 + file) % 999_983}-${file}\n`).join("");
  return new Workplace(Object.fromEntries([1, 2, 3, 4].map((file) => [`in/${file}`, lines(file)])));
}

const bytesIn = (place: Workplace) => place.cacheFiles.reduce((bytes, path) => bytes + fs.statSync(path).size, 0);
const piecesIn = (place: Workplace) => place.cacheFiles.filter((path) => /[\da-f]{8}.piece$/.test(path));

test("it is private, and may lie among the inputs", async () => {
  const place = fourFiles();
  await place.cached(SORT);
  const paths = [place.at("cache"), ...place.cacheFiles, ...place.cacheFiles.map(dirname)];
  expect(paths.filter((path) => fs.statSync(path).mode & 0o077)).toEqual([]);
  await place.cached({ ...SORT, cache: place.at("in") });
  const { result, cachedBytes, inputBytes } = await place.cached({ ...SORT, cache: place.at("in") });
  expect([result, cachedBytes]).toEqual([(await place.run(SORT)).result, inputBytes]);
});

test("a job that is larger than the cache keeps what fits, and says so", async () => {
  const place = fourFiles();
  const question = { ...SORT, cacheSize: "300K" };
  await place.cached(question);
  const { cachedBytes, onCache } = await place.check(question);
  expect(cachedBytes).toBeGreaterThan(0);
  expect(onCache).toEqual([expect.stringContaining("--cache-size")]);
  expect(bytesIn(place)).toBeLessThan(300 * 1024);
});

test("trimming takes what was used longest ago, and nothing that is not mapfold's", async () => {
  const place = fourFiles();
  const on = (file: number, cacheSize?: string) => place.cached({ ...SORT, input: place.at(`in/${file}`), cacheSize });
  for (const file of [1, 2]) await on(file);
  const entries = piecesIn(place).map(dirname);
  const foreign = [place.at("cache"), dirname(entries[0]), ...entries].map((folder) => join(folder, "notes.txt"));
  for (const path of foreign) fs.writeFileSync(path, "mine");
  await on(1);
  // That is room for two entries, with their overhead, and not for three.
  await on(3, String(Math.round(1.4 * bytesIn(place))));
  expect((await on(1)).cachedBytes).toBeGreaterThan(0);
  expect((await on(2, "1K")).cachedBytes).toBe(0);
  expect(place.cacheFiles.filter((path) => !path.endsWith("secret")).sort()).toEqual(foreign.sort());
});

test.each(["piece", "0", "1", "secret"])("a damaged file %s is rebuilt", async (name) => {
  const place = fourFiles();
  await place.cached(SORT);
  const path = place.cacheFiles.find((each) => each.endsWith(`/${name}`))!;
  const content = fs.readFileSync(path);
  content[content.length >> 1] ^= 1;
  fs.writeFileSync(path, content);
  expect((await place.check(SORT)).mappedBytes).toBeGreaterThan(0);
  const { cachedBytes, inputBytes } = await place.cached(SORT);
  expect(cachedBytes).toBe(inputBytes);
});

test("runs share a cache while they trim it", async () => {
  const place = fourFiles();
  const { result } = await place.run(SORT);
  const outputs = ["10M", "150K", "300K"].map((size) => `mapfold sort --cache cache --cache-size ${size} in > ${size}`);
  shell(`for round in 1 2; do ${outputs.map((command) => `${command} &`).join(" ")} wait; done`, place.folder);
  for (const size of ["10M", "150K", "300K"])
    expect(fs.readFileSync(place.at(size), "utf8") === result.output).toBe(true);
});

const MOUNT = "mount -t tmpfs -o size=200k tmpfs";

test.skipIf(!works(`unshare -rm ${MOUNT} /mnt`))("a full disk leaves the result and the cache right", () => {
  const place = fourFiles();
  const run = "mapfold sort --cache small --stats stats.json in | cmp - fresh";
  const script = `mkdir small; mapfold sort in > fresh; unshare -rm bash -c '${MOUNT} small; ${run} && ${run}'`;
  expect(shell(script, place.folder).stderr).toMatch(/can't write to the cache small.*no space left on device/);
  expect(JSON.parse(fs.readFileSync(place.at("stats.json"), "utf8")).counters.cachedBytes).toBeGreaterThan(0);
});

test("a slow job on one file is kept as it goes, and goes on after a kill", async () => {
  const job = `import { count } from "mapfold"; import { existsSync } from "node:fs"; import { setTimeout } from "node:timers/promises";
    export default { async map(line, emit) { if (!existsSync("hurry")) await setTimeout(20); emit("lines", 1); }, reduce: count };`;
  const place = new Workplace({ "job.mjs": job, "in/a": "a line\n".repeat(2000), "cache/.keep": "" });
  const args = ["run", "job.mjs", "-j", "1", "--cache", "cache", "--tmp-dir", "tmp", "in"];
  const running = started(args, place.folder);
  await until(() =>
    fs.readdirSync(place.at("cache"), { recursive: true }).some((name) => /[\da-f]{8}.piece$/.test(String(name))),
  );
  running.child.kill("SIGKILL");
  await running.ended();
  place.write("hurry", "");
  expect(mapfold([...args, "--stats", "stats.json"], { cwd: place.folder }).stdout).toBe("lines\t2000\n");
  const { cachedBytes, inputBytes } = JSON.parse(fs.readFileSync(place.at("stats.json"), "utf8")).counters;
  expect(cachedBytes).toBeGreaterThan(0);
  expect(cachedBytes).toBeLessThan(inputBytes);
  // The killed run's drafts are gone too.
  expect(place.cacheFiles.filter((path) => /\.mapfold-.*\.mapfold-/.test(path))).toEqual([]);
});

test("a pipe is mapped each time", () => {
  const { stdout, stderr } = cli("sort --cache cache", {}, { input: "b\na\n" });
  expect([stdout, stderr]).toEqual(["a\nb\n", expect.stringContaining("pipe is not cached")]);
});

test.each([
  ["filter --cache c a", 2, "no shuffle"],
  ["sort --cache c --spark local a", 2, "--spark"],
  ["streaming -input a -output o -mapper cat --cache c", 1, "streaming command"],
  ["sort --cache-size 1G a", 2, "needs --cache"],
  ["sort --cache o/c -o o a", 2, "output folder"],
  ["sort --cache a a", 1, "can't use a as a cache"],
])("refused: %s", (commandLine, status, reason) => {
  const { stderr, cwd } = cli(commandLine, { a: "x\n" }, { status });
  expect(stderr).toContain(reason);
  expect(fs.readdirSync(cwd)).toEqual(["a"]);
});
