import { appendFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { MIB } from "../../src/core/units.ts";
import type { Ahead } from "../../src/engine/task/ahead.ts";
import type { Planning } from "../../src/engine/task/step.ts";
import type { Progress, Stats } from "../../src/index.ts";
import { cli, folderWith } from "../helpers.ts";
import { PACKERS } from "../input/archives.ts";
import { shell } from "../shell.ts";
import { bothWays, fileWith, HELD, JOINED, lookupProperty, outcomeOf } from "./lookups.ts";

lookupProperty(60);

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

const TEAMS = "user,team\na,red\nb,blue\n";
const byTeam = (input: string, table = TEAMS, name = "t.csv") => ({
  input,
  lookup: fileWith(name, table),
  on: "user",
  by: "team",
});

/** A join, with a change to the steps that run ahead. */
const joinedWith = (change: (ahead: Ahead) => void) => (planning: Planning) => ({
  ...JOINED(planning),
  async ahead() {
    const ahead = await planning.ahead!();
    change(ahead);
    return ahead;
  },
});

describe("a join and a table in memory agree on", () => {
  const USERS = lines(40, (index) => `user=${"abc"[index % 3]} n=${index}`);

  test.each([
    ["a repeated key", "user,team\nz,1\nz,2\n,3\nb,4\nb,5\n", /t\.csv has two rows whose user is "b"$/],
    ["a repeated empty key", "user,team\nz,1\n,2\n,3\n", /two rows whose user is ""$/],
    ["a bad row", "user,team\na,1\nb,2,3\n", /t\.csv:3: more cells than the 2 of the header/],
    ["a key that is no column", "a,red\nb,blue\n", /no field "user".*If it has no header, .* --lookup-columns/s],
  ])("the error for %s", async (_, table, message) => {
    expect((await bothWays("group", byTeam(fileWith("in.log", USERS), table))).error).toMatch(message);
  });

  test("the error for a bad row far down a table", async () => {
    const table = `user,team\n${lines(300_000, (index) => `user ${index},team ${index}`)}a,b,c\nz,z\n`;
    const { error } = await bothWays("group", byTeam(fileWith("in.log", USERS), table));
    expect(error).toMatch(/^InputError: .*t\.csv:300002: more cells.*\n {2}a,b,c$/);
  });

  test("which bad record comes first, even if it is bad only after the lookup", async () => {
    const input = fileWith("in.jsonl", '{"user":"x"}\n{"user":"b"}\n{oops\n');
    expect((await bothWays("group", { ...byTeam(input), agg: "sum:team" })).error).toMatch(/:2: team is "blue"/);
  });

  test("a field that only the last record of a large table has", async () => {
    const table = `${lines(300_000, (index) => `{"user":"u${index}","x":1}`)}{"user":"b","team":"blue"}\n`;
    const options = { ...byTeam(fileWith("in.log", USERS), table, "t.jsonl"), agg: "max:n" };
    expect((await bothWays("group", options)).text).toBe("\t39\nblue\t37\n");
  });

  test("a table with no rows, and an input with none", async () => {
    expect((await bothWays("group", byTeam(fileWith("in.log", USERS), "user,team\n"))).text).toBe("\t40\n");
    expect((await bothWays("group", byTeam(fileWith("in.jsonl", "")))).text).toBe("");
  });

  test("the elements of --unnest", async () => {
    const items = JSON.stringify(Array.from({ length: 700 }, (_, index) => ({ user: "abc"[index % 3] })));
    const input = fileWith("in.jsonl", `{"items":${items}}\n{"items":[{"user":"b"}]}\n`);
    const options = { ...byTeam(input), unnest: "items", on: "items.user=user", splitSize: 5000 };
    expect((await bothWays("group", options)).text).toBe("\t233\nblue\t234\nred\t234\n");
  });

  test("records in pieces and in colour, a time window and --grep", async () => {
    const stamp = (index: number) => `2024-03-0${1 + (index % 2)}T10:00:00.000000000Z stdout`;
    const pod = lines(
      900,
      (index) => `${stamp(index)} P \x1b[31mus\n${stamp(index)} F er=${"abc"[index % 3]} n=${index}`,
    );
    const options = { ...byTeam(fileWith("pod.log", pod)), since: "2024-03-02", grep: "n=.*[13]$", splitSize: 9000 };
    expect((await bothWays("group", options)).text).toBe("\t60\nblue\t60\nred\t60\n");
  });

  test("the members of archives", async () => {
    for (const [kind, pack] of Object.entries(PACKERS)) {
      const input = fileWith(
        `in.${kind}`,
        await pack([
          ["a.log", USERS],
          ["b.log.gz", gzipSync(USERS)],
        ]),
      );
      expect((await bothWays("group", byTeam(input))).text).toBe("\t26\nblue\t26\nred\t28\n");
    }
  });

  // With such a row, a join reads only a few records at a time.
  const record = (index: number) => `user=${index === 77 ? "a" : "b"}`;
  const CRI = "2024-03-01T10:00:00.000000000Z stdout";
  test.each([
    ["in.log", lines(200, (index) => `${"noise\n".repeat(2000)}${record(index)}`), { regex: "user=(?<user>.)" }],
    ["in.log", lines(200, (index) => `other\n${record(index)}`), { grep: "user", format: "logfmt" }],
    ["in.log", lines(200, (index) => `${`${CRI} P x=1 \n`.repeat(9)}${CRI} F ${record(index)}`), {}],
    ["in.log", lines(200, (index) => `2024-03-01 10:00:00 INFO ${record(index)}${"\n\tat x".repeat(9)}`), {}],
    ["in.json", `[${lines(199, (index) => `{"user":"${record(index).at(-1)}"},`)}{"user":"b"}]`, {}],
    ["in.csv", `user,n\n${lines(200, (index) => `${record(index).at(-1)},1`)}Total,200\n`, { skipBad: true }],
  ])("the records of %s beside a row of nearly 1 MiB, case %#", async (name, text, reading) => {
    const table = `user,team\na,${"x".repeat(MIB - 100)}\nb,blue\n`;
    const options = {
      ...byTeam(fileWith(name, text), table),
      ...reading,
      where: "team=blue",
      splitSize: "1M",
      memory: "256M",
      workers: 2,
    };
    expect((await bothWays("group", options)).text).toBe("blue\t199\n");
  });

  test("rows so long that a batch of them is more than a worker has", async () => {
    const input = fileWith(
      "in.log",
      lines(600, (index) => `user=${index % 50 ? "a" : "b"}`),
    );
    const table = `user,team\na,${"x".repeat(MIB / 8)}\nb,blue\n`;
    const options = { input, lookup: fileWith("t.csv", table), on: "user", where: "team=blue", memory: "256M" };
    expect((await bothWays("filter", options)).text).toBe("user=b\n".repeat(12));
  });
});

test("both passes of a join see the same last line of a log that is being written", async () => {
  const input = fileWith("live.log", "user=b\nuser=");
  const whileItRuns = joinedWith((ahead) => {
    const reduce = ahead.reduce.bind(ahead);
    appendFileSync(input, "a\nuser=b\n");
    ahead.reduce = (step, runs) => (appendFileSync(input, "user=b\n"), reduce(step, runs));
  });
  expect((await outcomeOf(whileItRuns, "group", byTeam(input))).text).toBe("blue\t1\nred\t1\n");

  fileWith("live.log", "user=b\nuser=a");
  const betweenPasses = joinedWith((ahead) => {
    const reduce = ahead.reduce.bind(ahead);
    ahead.reduce = (step, runs) => (appendFileSync(input, "bc\n"), reduce(step, runs));
  });
  const { text, notices } = await outcomeOf(betweenPasses, "filter", {
    ...byTeam(input),
    by: undefined,
    fields: "user,team",
  });
  expect(text).toBe("b\tblue\na\tred\n");
  expect(notices).toEqual([expect.stringContaining("the last line has no line end")]);
});

test("a partition that does not fit is joined in several passes", async () => {
  const withLeastRoom = joinedWith((ahead) => {
    const reduce = ahead.reduce.bind(ahead);
    ahead.reduce = (step, runs) => {
      const options = { ...(step.program.options as object), size: { rowCount: 0, pairBytes: 0 } };
      return reduce({ ...step, program: { ...step.program, options } }, runs);
    };
  });
  const table = `user,team\n${lines(30_000, (index) => `u${index},t${index}`)}`;
  const input = fileWith(
    "in.log",
    lines(20_000, (index) => `user=u${(index * 7919) % 40_000}`),
  );
  const options = { input, lookup: fileWith("t.csv", table), on: "user", fields: "user,team", workers: 1 };
  expect(await outcomeOf(withLeastRoom, "filter", options)).toEqual(await outcomeOf(HELD, "filter", options));
  fileWith("t.csv", `${table}u12,again\n`);
  expect((await outcomeOf(withLeastRoom, "filter", options)).error).toMatch(/two rows whose user is "u12"/);
});

test("a join of more runs than can be read at once merges them first", async () => {
  const table = `user,team\n${lines(400, (index) => `u${index},t${index}`)}`;
  const input = fileWith(
    "in.log",
    lines(400, (index) => `user=u${(index * 7) % 500}`),
  );
  const phases = new Set<string>();
  const options = { ...byTeam(input, table), agg: "first:user", memory: "256M", workers: 2, splitSize: 10 };
  await bothWays("group", { ...options, onProgress: ({ phase }: Progress) => phases.add(phase) });
  expect(phases).toContain("merge");
});

test("a table that a worker holds is read once, however many tasks there are", async () => {
  const options = { ...byTeam(fileWith("in.log", "user=a\n".repeat(100))), workers: 1, splitSize: 70 };
  let tasks = 0;
  const logger = {
    info() {},
    warn() {},
    debug: ({ name }: { name: string }) => name === "map" && ++tasks && fileWith("t.csv", "spoilt"),
  };
  expect((await outcomeOf(HELD, "group", { ...options, logger })).text).toBe("red\t100\n");
  expect(tasks).toBe(10);
});

describe("under the cap", () => {
  const table = (count: number) => `id,team\n${lines(count, (index) => `${index},team ${index % 3}`)}`;
  const statsOf = (text: string): Stats => JSON.parse(text);
  const joins = ({ phases }: Stats) => phases.some(({ name }) => name === "join");
  const ASKED = "--on id --memory 256M --stats stats.json";

  test("a table of any size is joined, with a compressed pipe for the input", () => {
    const input = gzipSync(lines(400_000, (index) => `id=${index * 7}`));
    const files = { "t.csv.gz": gzipSync(table(2_000_000), { level: 1 }) };
    const { stdout, stderr, read } = cli(`group --by team --agg count,last:id --lookup t.csv.gz ${ASKED}`, files, {
      input,
    });
    expect(stdout).toBe("\t114285\t2799993\nteam 0\t95239\t1999998\nteam 1\t95238\t1999984\nteam 2\t95238\t1999991\n");
    expect(stderr).toBe("mapfold: --lookup had no row for 114285 records\n");
    const stats = statsOf(read("stats.json"));
    expect([joins(stats), stats.peakRssBytes < 256 * MIB]).toEqual([true, true]);
  });

  test("filter holds a table on fewer workers, so that it need not wait for the end of a pipe", () => {
    const files = { "t.csv": table(500_000) };
    const { stdout, read } = cli(`filter --fields team --lookup t.csv -j 16 ${ASKED}`, files, { input: "id=499999\n" });
    expect(stdout).toBe("team 1\n");
    const stats = statsOf(read("stats.json"));
    expect([joins(stats), stats.peakRssBytes < 256 * MIB]).toEqual([false, true]);
  });
});

test("a quarter of a million keys may share a Java hash", () => {
  const keyOf = (index: number) => index.toString(2).padStart(18, "0").replaceAll("0", "Aa").replaceAll("1", "BB");
  const files = {
    "t.csv": `k,v\n${lines(2 ** 18, (index) => `${keyOf(index)},${index}`)}`,
    "a.log": `k=${keyOf(77)}\n`,
  };
  expect(cli("filter --fields v --lookup t.csv --on k a.log", files).stdout).toBe("77\n");
});

test("a field that is a number is the input's, even if the table has no header", () => {
  const files = { "t.csv": "1,10\n2,20\n", "a.csv": "1,x\n3,y\n" };
  const { stdout, stderr } = cli("group --no-header --lookup t.csv --on 1 --by 2 a.csv", files);
  expect(stdout).toBe("x\t1\ny\t1\n");
  expect(stderr).toMatch(/took "1,10" for a record.* --lookup-columns\n.*no row for 1 record\n$/);
});

test("the table may be a pipe, unless the input is the same one", () => {
  const cwd = folderWith({ "t.csv": TEAMS, "a.log": "user=b\n" });
  expect(shell("mapfold group --by team --on user --lookup <(gzip < t.csv) a.log", cwd).stdout).toBe("blue\t1\n");
  expect(shell("cat t.csv | mapfold group --on user --lookup /dev/stdin", cwd, 2).stderr).toContain("can't be both");
});

test.each([
  ["--lookup t.csv --on user --lookup-columns user", /has 1 name, and t\.csv has 2 columns/],
  ["--lookup t.csv --on user --lookup-columns user,user", /has user twice/],
  ["--lookup t.csv --on user --lookup-columns id,team", /t\.csv has no field "user"/],
  ["--lookup a.jsonl --on user --lookup-columns user", /is for a table without a header, and a\.jsonl is jsonl/],
  ["--lookup . --on user", /takes one file, and \. is a folder/],
  ["--lookup-columns user", /goes with --lookup/],
])("%s is refused", (options, message) => {
  const files = { "t.csv": "a,red\n", "a.jsonl": '{"user":"a"}\n' };
  expect(cli(`group ${options} a.jsonl`, files, { status: 2 }).stderr).toMatch(message);
});
