// Runs --lookup in both of its ways, and holds them against each other and against a plain model.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { text as textOfStream } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect } from "vitest";
import { runPlanned } from "../../src/api/run.ts";
import { parseOptions } from "../../src/core/options.ts";
import { RUN_OPTIONS } from "../../src/engine/coordinator/options.ts";
import type { Planning } from "../../src/engine/task/step.ts";
import { DEDUPE_OPTIONS, dedupeJob } from "../../src/programs/dedupe/plan.ts";
import { FILTER_OPTIONS, filterJob } from "../../src/programs/filter/plan.ts";
import { GROUP_OPTIONS } from "../../src/programs/group/options.ts";
import { groupJob } from "../../src/programs/group/plan.ts";
import { SORT_OPTIONS, sortJob } from "../../src/programs/sort/plan.ts";
import { byBytes, groupBy } from "../models.ts";
import { property } from "../property.ts";
import { sharedFolder } from "../temporary.ts";
import { engine, textOfLines } from "./sweep.ts";

const folder = sharedFolder();

const COMMANDS = {
  filter: [FILTER_OPTIONS, filterJob],
  group: [GROUP_OPTIONS, groupJob],
  sort: [SORT_OPTIONS, sortJob],
  dedupe: [DEDUPE_OPTIONS, dedupeJob],
} as const;

type Command = keyof typeof COMMANDS;
/** Changes what a plan is told, which is how a small table is made to take the way of a large one. */
type Way = (planning: Planning) => Planning;

export const HELD: Way = (planning) => ({ ...planning, ahead: undefined });
export const JOINED: Way = (planning) => ({
  ...planning,
  workersHolding: (heldBytes) => (heldBytes > 0 ? 0 : planning.workersHolding(0)),
});

export function fileWith(name: string, content: string | Uint8Array): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** All that a user can see of a job, but for its spills and times. */
export async function outcomeOf(way: Way, command: Command, given: object) {
  const [table, jobOf] = COMMANDS[command];
  const stdout = new PassThrough();
  const printed = textOfStream(stdout);
  const options = parseOptions({ ...RUN_OPTIONS, ...table }, { ...given, stdout, tmpDir: folder }, command);
  const job = jobOf(options as never);
  const stats = await runPlanned({ ...job, plan: (planning) => job.plan(way(planning)) }, options)
    .catch((error: Error) => error)
    .finally(() => stdout.end());
  if (stats instanceof Error) return { error: `${stats.name}: ${stats.message}` };
  expect(stats.phases.some(({ name }) => name === "join")).toBe(way !== HELD);
  const { spills: _spills, spilledBytes: _spilledBytes, ...counters } = stats.counters;
  const rejects = options.rejects && readFileSync(options.rejects, "utf8");
  return { text: await printed, counters, notices: stats.notices, rejects };
}

/** Returns the outcome, which must be the same in both ways. */
export async function bothWays(command: Command, options: object) {
  const held = await outcomeOf(HELD, command, options);
  expect(await outcomeOf(JOINED, command, options)).toEqual(held);
  return held;
}

interface Visit {
  user: string;
  /** Its place in the input. */
  n: number;
  isBad: boolean;
}

const KEYS = ["", "a", "A", "a b", "ab", "007", "7", "é", "😀", 'x,"y"', "x\ny", "Aa", "BB", "k".repeat(255)];
const key = fc.oneof(fc.constantFrom(...KEYS), fc.nat(40).map(String));
const team = fc.constantFrom("", "red", "blue", "男", "a, b", "t".repeat(254), "t".repeat(255), "t".repeat(5000));
const format = fc.constantFrom("csv" as const, "jsonl" as const);

const quoted = (cell: unknown) => (/[",\n]/.test(`${cell}`) ? `"${`${cell}`.replaceAll('"', '""')}"` : cell);
const written = (record: object, as: "csv" | "jsonl") =>
  as === "csv" ? Object.values(record).map(quoted).join() : JSON.stringify(record);

const question = fc.record({
  command: fc.constantFrom<Command>("filter", "filter", "group", "sort", "dedupe"),
  rows: fc.uniqueArray(fc.tuple(key, team), { selector: ([id]) => id, minLength: 3, maxLength: 40, size: "max" }),
  users: fc.array(key, { minLength: 1, maxLength: 50, size: "max" }),
  /** More than a batch, at times. */
  rounds: fc.constantFrom(1, 1, 30),
  badEvery: fc.constantFrom(Infinity, 7),
  formats: fc.tuple(format, format),
  gzipsTable: fc.boolean(),
  makesKey: fc.boolean(),
  dropsRed: fc.boolean(),
  limit: fc.option(fc.integer({ min: 1, max: 60 }), { freq: 2, nil: undefined }),
  engine,
});

type Question = typeof question extends fc.Arbitrary<infer T> ? T : never;

const OWN_OPTIONS: Record<Command, object> = {
  filter: { fields: "n,label" },
  group: { by: "label", agg: "count,first:n,last:n" },
  sort: { by: "label:desc" },
  dedupe: { by: "label", keepOrder: true },
};

function modelOf({ command, rows, formats, makesKey, dropsRed, limit }: Question, visits: Visit[]) {
  // JSON lines have no record for an empty key.
  const teams = new Map(rows.filter(([id]) => id !== "" || formats[1] === "csv"));
  const good = visits.filter(({ isBad }) => !isBad);
  const found = good.map(({ user, n }) => ({ user, n, team: teams.get(makesKey ? user.toLowerCase() : user) }));
  const kept = found.filter((visit) => !dropsRed || visit.team !== "red");
  const labelled = kept.map((visit) => ({ ...visit, label: `<${visit.team ?? ""}>` }));
  const groups = [...groupBy(labelled, ({ label }) => label)];
  const header = formats[0] === "csv" ? ["user,n"] : [];
  const whole = (some: typeof labelled) => [...header, ...some.map(({ user, n }) => written({ user, n }, formats[0]))];
  const lines = {
    filter: labelled.slice(0, limit).map(({ n, label }) => `${n}\t${label}`),
    group: groups
      .toSorted(([a], [b]) => byBytes(a, b))
      .map(([label, all]) => [label, all.length, all[0].n, all.at(-1)!.n].join("\t")),
    sort: whole(labelled.toSorted((a, b) => byBytes(b.label, a.label))),
    dedupe: whole(groups.map(([, [first]]) => first)),
  }[command];
  const lastRead = (command === "filter" && limit && labelled[limit - 1]?.n) || Infinity;
  const lookupMisses = found.filter((visit) => visit.team === undefined && visit.n <= lastRead).length;
  return { text: textOfLines(lines), counters: { lookupMisses } };
}

function inputsOf({ formats: [as], engine: { files, gzip } }: Question, visits: Visit[]): string[] {
  const lines = visits.map(({ user, n, isBad }) => (isBad ? "{,x,y" : written({ user, n }, as)));
  const share = Math.ceil(lines.length / files);
  return Array.from({ length: files }, (_, file) => {
    const text = textOfLines([...(as === "csv" ? ["user,n"] : []), ...lines.slice(file * share, (file + 1) * share)]);
    return gzip && file === 0 ? fileWith(`${file}.${as}.gz`, gzipSync(text)) : fileWith(`${file}.${as}`, text);
  });
}

function tableOf({ rows, formats: [, as], gzipsTable }: Question): string {
  const lines = rows.map(([id, name]) => written({ unused: 1, id, team: name }, as));
  const text = textOfLines(as === "csv" ? ["unused,id,team", "# a comment", ...lines] : lines);
  return gzipsTable ? fileWith(`t.${as}.gz`, gzipSync(text)) : fileWith(`t.${as}`, text);
}

export function lookupProperty(cases: number): void {
  property("a join gives what a table in memory and a plain model do", cases, question, async (asked) => {
    const { command, users, rounds, badEvery, makesKey, dropsRed, limit } = asked;
    const { workers, memory, splits } = asked.engine;
    const visits = Array.from({ length: users.length * rounds }, (_, index) => ({
      user: users[index % users.length],
      n: index + 1,
      isBad: (index + 1) % badEvery === 0,
    }));
    const [input, lookup] = [inputsOf(asked, visits), tableOf(asked)];
    const bytes = Math.max(...[...input, lookup].map((path) => readFileSync(path).length), 30 * visits.length);
    rmSync(join(folder, "rejects"), { force: true });
    const outcome = await bothWays(command, {
      ...OWN_OPTIONS[command],
      ...(command === "filter" && { limit }),
      input,
      lookup,
      on: makesKey ? "lower=id" : "user=id",
      let: ["label='<' + team + '>'", ...(makesKey ? ["lower=user.toLowerCase()"] : [])],
      where: dropsRed ? "team!=red" : [],
      rejects: join(folder, "rejects"),
      workers,
      memory,
      splitSize: splits && Math.ceil(bytes / splits),
    });
    expect(outcome).toMatchObject(modelOf(asked, visits));
  });
}
