import fc from "fast-check";
import { expect, test } from "vitest";
import { MIB } from "../../src/core/units.ts";
import { splitsOf } from "../../src/engine/coordinator/splits.ts";
import { chooseSteal, finerSplits, type TaskProgress } from "../../src/engine/coordinator/steal.ts";
import { claimSplit, createClaim, MAX_TASK_SPLITS, readClaim, shortenClaim } from "../../src/engine/task/claim.ts";
import { property } from "../property.ts";
import { inputOf } from "./inputs.ts";

const range = (length: number, first = 0) => Array.from({ length }, (_, index) => first + index);

function progress(splitCount: number, claimed: number, elapsedMs: number, setupMs = 0): TaskProgress {
  return { splits: [...splitsOf([inputOf(splitCount * MIB)], MIB)], claimed, elapsedMs, setupMs };
}

const move = fc.record({
  kind: fc.constantFrom("claim", "claim", "claim", "steal", "retry"),
  task: fc.nat(),
  from: fc.nat(),
});
const history = fc.tuple(fc.integer({ min: 1, max: 30 }), fc.array(move, { maxLength: 60, size: "max" }));

property("claims, steals and retries in any order neither lose nor repeat a split", 500, history, ([count, moves]) => {
  const taskOf = (splits: number[]) => ({ splits, claim: createClaim(splits.length), done: [] as number[] });
  const tasks = [taskOf(range(count))];
  const claimNext = ({ splits, claim, done }: (typeof tasks)[number]) =>
    claimSplit(claim, done.length) && done.push(splits[done.length]);
  for (const { kind, ...chosen } of moves) {
    const index = chosen.task % tasks.length;
    const task = tasks[index];
    const { end } = readClaim(task.claim);
    const from = chosen.from % (end + 1);
    if (kind === "claim") claimNext(task);
    else if (kind === "retry") task.done = [];
    else if (shortenClaim(task.claim, from)) tasks.splice(index + 1, 0, taskOf(task.splits.slice(from, end)));
  }
  for (const task of tasks) while (claimNext(task));
  expect(tasks.flatMap(({ done }) => done)).toEqual(range(count));
});

test("a claim counts up to its limit, and gives away only what is not begun", () => {
  const claim = createClaim(MAX_TASK_SPLITS);
  const last = MAX_TASK_SPLITS - 1;
  expect(claimSplit(claim, last - 1)).toBe(true);
  expect([shortenClaim(claim, last - 1), shortenClaim(claim, last), claimSplit(claim, last)]).toEqual([
    false,
    true,
    false,
  ]);
  expect(readClaim(claim)).toEqual({ claimed: last, end: last });
});

property(
  "finer splits cover the same bytes in the same order",
  200,
  fc.array(fc.nat(3000), { minLength: 1 }),
  (sizes) => {
    const inputs = sizes.map((bytes, index) => ({ ...inputOf(bytes), index }));
    const finer = finerSplits([...splitsOf(inputs, 1000)]);
    const ends = sizes.map(() => 0);
    for (const [place, { input, start, end }] of finer.entries()) {
      expect([start, input.index >= (finer[place - 1]?.input.index ?? 0)]).toEqual([ends[input.index], true]);
      ends[input.index] = end;
    }
    expect(ends).toEqual(sizes);
    expect(new Set(finer.map(({ input }) => input)).size).toBe(sizes.length);
  },
);

const anyProgress = fc
  .tuple(fc.integer({ min: 1, max: 40 }), fc.nat(), fc.nat(5000))
  .map(([count, claimed, elapsedMs]) => progress(count, claimed % (count + 1), elapsedMs));

property("a thief gets the back half of the splits that are not begun", 500, fc.array(anyProgress), (running) => {
  const steal = chooseSteal(running, 0);
  fc.pre(steal !== undefined);
  const { splits, claimed } = steal.victim;
  expect(claimed).toBeLessThan(splits.length);
  expect(splits.length - steal.from).toBe(Math.ceil((splits.length - claimed) / 2));
});

test("the victim is the task with the most time left, not the most splits", () => {
  const [quick, slow] = [progress(100, 50, 1000), progress(10, 2, 1000)];
  for (const running of [
    [quick, slow],
    [slow, quick],
  ])
    expect(chooseSteal(running, 0)).toEqual({ victim: slow, from: 6 });
});

test.each([
  ["has not begun", progress(10, 0, 5000), 0],
  ["has begun its last split", progress(10, 10, 5000), 0],
  ["is too young to judge", progress(100, 1, 50), 0],
  ["is about to end", progress(100, 99, 1000), 0],
  ["would end before a thief has repeated its setup and done half", progress(10, 5, 1000, 600), 0],
  ["would end before its table is built anew", progress(10, 5, 1000), 200 * MIB],
])("nothing is stolen from a task that %s", (_, task, tableBytes) => {
  expect(chooseSteal([task], tableBytes)).toBeUndefined();
});
