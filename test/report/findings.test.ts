import { expect, test } from "vitest";
import type { Stats } from "../../src/core/stats.ts";
import { findings } from "../../src/report/findings.ts";
import { sampleStats, task, troubledStats } from "./sample-stats.ts";

const titles = (stats: Stats) => findings(stats).map(({ title }) => title);

test("a job whose workers were always busy has nothing that stands out", () => {
  expect(findings(sampleStats())).toEqual([
    { title: "Nothing stands out", detail: "The longest phase was map, and 2 workers worked for 100% of it." },
  ]);
});

test("a very short job is not diagnosed", () => {
  expect(titles({ ...troubledStats(), elapsedMs: 80 })).toEqual(["Nothing to tune"]);
});

test("each trouble is named, with its figures", () => {
  const details = findings(troubledStats()).map(({ detail }) => detail);
  expect(details).toEqual([
    expect.stringMatching(/\.gz is compressed.* 49% of the map phase/),
    expect.stringMatching(/Partition 1 held 90%.*hot key/),
    expect.stringContaining("3 GiB went to disk in 90 spills"),
    "1 attempt died or hung, which cost 600 ms.",
  ]);
});

test("a compressed input is not blamed when the workers kept busy", () => {
  const inputs = [{ name: "a.gz", bytes: 1000, splittable: false }];
  expect(titles(sampleStats({ inputs }))).toEqual(["Nothing stands out"]);
});

test("workers that stood idle are named", () => {
  const stats = sampleStats();
  const tasks = stats.tasks.filter(({ name, worker }) => name !== "map" || worker === 0);
  expect(findings({ ...stats, tasks })).toEqual([
    { title: "1 of 2 workers stood idle", detail: expect.stringMatching(/50% of the map phase\. Worker 1 had little/) },
  ]);
  const inTurn = [task("map", 0, 100, 3000), task("map", 1, 3000, 6000), ...tasks.filter(({ name }) => name !== "map")];
  expect(titles({ ...stats, tasks: inTurn })).toEqual(["The workers were often idle"]);
});

test("a worker that was not started for a short phase is not called idle", () => {
  const phases = [
    { name: "map", step: 0, startMs: 0, endMs: 200 },
    { name: "reduce", step: 0, startMs: 200, endMs: 600 },
  ];
  const tasks = [task("map", 0, 0, 200), task("reduce", 0, 200, 600), task("reduce", 1, 200, 600)];
  expect(titles(sampleStats({ elapsedMs: 600, phases, tasks }))).toEqual(["Nothing stands out"]);
});

test("one reduce task that ran alone is named, though there is only one partition", () => {
  const tasks = [task("map", 0, 100, 6000), task("map", 1, 100, 6000), task("reduce", 0, 6000, 9900)];
  const partitions = [{ step: 0, partition: 0, bytes: 1000 }];
  expect(titles(sampleStats({ tasks, partitions }))).toEqual(["The reduce phase waited for one task"]);
});

test("idle workers and short reduce tasks point to the output", () => {
  const shortened = (task) => (task.name === "reduce" ? { ...task, endMs: task.startMs + 1 } : task);
  const stats = sampleStats();
  expect(titles({ ...stats, tasks: stats.tasks.map(shortened) })).toEqual(["The reduce phase waited for the output"]);
});
