import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { BenchResult } from "../../src/benchmark/bench-result.ts";
import { CLI, cli, folderWith, mapfold, ROOT } from "../helpers.ts";

const FILES = { "book.txt": "to be or not to be\n", "a.txt": "b\nc\na\n" };
const ONCE = "bench -j 1 --repeats 1";
const MIB = 2 ** 20;

const resultOf = (commandLine: string): BenchResult => JSON.parse(cli(commandLine, FILES).stdout);

/** Holds that much memory for as long as it takes to use that much CPU time. */
const worker = (mebibytes: number, cpuMs: number) =>
  `'${process.execPath}' -e 'globalThis.b = Buffer.alloc(${mebibytes * MIB}, 1);` +
  ` while (process.cpuUsage().user + process.cpuUsage().system < ${cpuMs * 1000});'`;

function rivalOf(command: string, env?: Record<string, string>) {
  const args = ["bench", "-j", "1", "--repeats", "1", "--json", "--vs", command, "--", "sort", "a.txt"];
  return (JSON.parse(mapfold(args, { cwd: folderWith(FILES), env }).stdout) as BenchResult).rows[0].vs[0];
}

test("--json has a row for each worker count, and says where and when", () => {
  const result = resultOf("bench --workers 1,2 --repeats 2 --json -- wordcount book.txt");
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect(result).toMatchObject({
    environment: { version, processor: expect.stringMatching(/\w/) },
    inputBytes: 19,
    sameOutput: true,
    rows: [{ workers: 1, speedUp: 1 }, { workers: 2 }],
  });
  expect(result.environment.commandLine!.slice(0, 3)).toEqual(["mapfold", "bench", "--workers"]);
  expect(result.rows[1].seconds).toHaveLength(2);
  expect(result.rows[1].phaseSeconds).toHaveProperty("map");
  expect(result.rows[1].peakRssBytes).toBeGreaterThan(1e7);
});

test.each(["-o out", "-oout", "-qo out", "--output=out", "--to out.csv"])(
  "a job with %s is repeated without writing there",
  (output) => {
    const run = cli(`bench --workers 1 --repeats 2 -- wordcount ${output} book.txt`, FILES);
    expect(run.stdout).toMatch(/MB\/s.*speed-up.*All runs gave the same output/s);
    expect(readdirSync(run.cwd).sort()).toEqual(["a.txt", "book.txt"]);
  },
);

test("runs that differ stop the benchmark at their first differing line, unless --no-check is given", () => {
  const job = `--prepare 'echo d >> a.txt' -j 1 --repeats 2 -- sort a.txt`;
  const { stderr } = cli(`bench ${job}`, FILES, { status: 1 });
  expect(stderr).toMatch(/different output, first at line 5:\n +run 1 .* \(no such line\)\n +run 2 .* "d\\n"\n/);
  expect(stderr).toMatch(/floating-point\saddition.*--no-check/s);
  expect(resultOf(`bench --no-check --json ${job}`)).toMatchObject({ sameOutput: false, rows: [{ output: "varies" }] });
});

test("--vs tells equal output from reordered and from different output", () => {
  const rivals = ["sort a.txt", "sort -o {output} a.txt", "cat a.txt", "sort a.txt | tr b B"];
  const [row] = resultOf(
    `${ONCE} --json ${rivals.map((line) => `--vs '${line}'`).join(" ")} -- sort -o out a.txt`,
  ).rows;
  expect(row.vs.map(({ output }) => output)).toEqual(["equal", "equal", "same lines in another order", "different"]);
  expect(row.vs[3].difference).toEqual({ line: 2, texts: ["b\n", "B\n"] });
  expect(row.vs[0].ratio).toBe(row.vs[0].seconds[0] / row.seconds[0]);
});

test("the table says why a pipeline gave nothing", () => {
  const { stdout } = cli(`${ONCE} --vs 'cat absent.txt | sort' -- sort a.txt`, FILES);
  expect(stdout).toMatch(/cat absent.txt \\\| sort .*x \(.*\) \| different/);
  expect(stdout).toMatch(/first at line 1:\n.*"a\\n"\n.*no such line.*\nIts stderr: .*absent.txt/);
});

test.each([
  ["--vs 'echo broken >&2; exit 2'", "--vs 'echo broken >&2; exit 2' failed (exit status 2):\nbroken"],
  ["--prepare false", "the command that prepares the job with --workers 1 failed (exit status 1)"],
])("%s is an error", (option, message) => {
  const failed = cli(`${ONCE} ${option} -- sort a.txt`, FILES, { status: 1 });
  expect(failed).toMatchObject({ stdout: "", stderr: expect.stringContaining(message) });
});

test("commands take turns, each after its --prepare, and warm-ups don't count", () => {
  const notes = "--prepare 'echo job >> log' --prepare 'echo before >> log' --vs 'echo rival >> log'";
  const run = cli(`bench -j 1 --warmup 1 --repeats 2 --json ${notes} -- sort a.txt`, FILES);
  expect(run.read("log")).toBe("job\nbefore\nrival\n".repeat(3));
  expect(JSON.parse(run.stdout).rows[0].vs[0].seconds).toHaveLength(2);
});

test("--scan sets an option or fills in its name, in every combination, and may change the output", () => {
  const scans = "--scan limit=1,2 --scan file=a.txt,book.txt --vs 'head -n {limit} {file}'";
  const { rows, sameOutput } = resultOf(`${ONCE} --json ${scans} -- filter {file}`);
  expect(rows.map(({ scan, output, vs: [rival] }) => [scan, output, rival.command, rival.output])).toEqual([
    [{ limit: "1", file: "a.txt" }, "equal", "head -n 1 a.txt", "equal"],
    [{ limit: "1", file: "book.txt" }, "different", "head -n 1 book.txt", "equal"],
    [{ limit: "2", file: "a.txt" }, "different", "head -n 2 a.txt", "equal"],
    [{ limit: "2", file: "book.txt" }, "different", "head -n 2 book.txt", "equal"],
  ]);
  expect(sameOutput).toBe(true);
});

test.runIf(process.platform === "linux")("CPU time and memory are those of a whole pipeline", () => {
  const { cpuSeconds, peakRssBytes } = rivalOf(`${worker(100, 500)} | ${worker(100, 500)}`);
  expect(cpuSeconds).toBeGreaterThan(0.95);
  expect(peakRssBytes).toBeGreaterThan(200 * MIB);
});

test.runIf(process.platform === "linux")(
  "a command stays in our session, and what it leaves running is stopped",
  () => {
    const rival = "cut -d \\  -f 6 /proc/self/stat > session; sleep 60 & echo $! > left";
    const { read } = cli(`${ONCE} --vs '${rival}' -- sort a.txt`, FILES);
    expect(read("session").trim()).toBe(readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ")[3]);
    const stat = `/proc/${read("left").trim()}/stat`;
    expect(existsSync(stat) ? readFileSync(stat, "utf8") : ") Z").toContain(") Z");
  },
);

test("the shell tells the CPU time where GNU time is missing", () => {
  expect(rivalOf(worker(1, 300), { PATH: folderWith() }).cpuSeconds).toBeGreaterThan(0.27);
});

test.each(["--vs", "--prepare"])("Ctrl-C ends all that %s has started, and leaves no files", async (option) => {
  const [cwd, tmpDir] = [folderWith(FILES), folderWith()];
  // The pipe closes only when the last process that has it is gone.
  const stubborn = "(trap '' TERM INT; touch started; sleep 60) > alive | cat";
  const reader = spawn("sh", ["-c", "mkfifo alive && touch made && cat alive"], { cwd });
  await expect.poll(() => existsSync(join(cwd, "made")), { timeout: 20_000 }).toBe(true);
  const child = spawn(process.execPath, [CLI, "bench", "--tmp-dir", tmpDir, option, stubborn, "--", "sort", "a.txt"], {
    cwd,
  });
  await expect.poll(() => existsSync(join(cwd, "started")), { timeout: 20_000 }).toBe(true);
  child.kill("SIGINT");
  const [status, signal] = await once(child, "exit");
  expect(signal ?? status).toBeOneOf(["SIGINT", 130]);
  await expect.poll(() => reader.exitCode, { timeout: 10_000 }).toBe(0);
  expect(readdirSync(tmpDir)).toEqual([]);
});

test("--stats and bench have the command line without the values of settings", () => {
  const job = "run --map emit(1,1) -D pin=hush a.txt";
  const { environment } = JSON.parse(cli(`${job} --stats s.json`, FILES).read("s.json"));
  expect(environment.commandLine.join(" ")).toBe("mapfold run --map emit(1,1) -D pin=*** a.txt --stats s.json");
  expect(Math.abs(Date.parse(environment.date) - Date.now())).toBeLessThan(3_600_000);
  expect(cli(`${ONCE} --json --vs 'PGPASSWORD=hush true' -- ${job}`, FILES).stdout).not.toContain("hush");
});
