// A few runs that between them use all that mapfold asks of Spark and Hadoop. They run on every supported version.
import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, mapfold } from "../helpers.ts";
import { projectOfModules, SEEN } from "../jobs/modules.ts";
import { bytesIn, CLUSTER, expectSameParts, lines, onSpark, THREADS } from "./cluster.ts";
import { objectStore } from "./store.ts";

test("the map stage has a task for each core that was asked for, and names may have colons", async () => {
  const cwd = folderWith({
    "app-10:00.log": lines(200_000, (index) => `w${index % 5000} ${"filler ".repeat(12)}`),
    "day:1/app-11:00.log": "folder\n",
    "day:1/12:00/a.log": "inner\n",
    "web-13:00.log": "glob\n",
    "14:00/b.log": "glob\n",
  });
  const job = ["wordcount", "-R", "2", "app-10:00.log", "day:1", "web-*:00.log", "1?:00/*"];
  const { tasks, inputs } = await expectSameParts(cwd, job, ["--spark", "local-cluster[1,4,1024]"]);
  expect(inputs).toHaveLength(5);
  expect(tasks.filter(({ name }) => name === "map").length).toBeGreaterThanOrEqual(4);
});

test("a job loads its modules, packages and files on an executor as it does here", async () => {
  expect((await onSpark(["run", "j/job.ts", "in", ...CLUSTER], projectOfModules("commonjs"))).stdout).toBe(SEEN);
});

test("on an object store each part is renamed once, and nothing that one step hands to the next", async () => {
  const cwd = realpathSync(
    folderWith({
      "in/10:00.txt": lines(100, (index) => `w${index % 9}`),
      "job.ts": `import { chain, sum } from "mapfold";
        export default chain(
          { map: (line, emit) => emit(line, 1), reduce: sum },
          { map: ([word, count], emit) => emit(word, count), reducers: 2 },
        );`,
    }),
  );
  const { options, renamedTo } = objectStore();
  mapfold(["run", "job.ts", "-o", "local", "in"], { cwd });
  await onSpark(["run", "job.ts", "-o", `store://${cwd}/out:1`, `store://${cwd}/in`, ...THREADS, ...options], cwd);
  expect(bytesIn(join(cwd, "out:1"))).toEqual(bytesIn(join(cwd, "local")));
  expect(renamedTo()).toEqual(["part-r-00000", "part-r-00001"].map((name) => join(cwd, "out:1", name)));
  expect(readdirSync(cwd).sort()).toEqual(["in", "job.ts", "local", "out:1"]);
});

test("a task that dies is run again, and then named", async () => {
  const job = ["run", "--map", "emit(line); process.exit(0)", "--attempts", "2", "in", ...THREADS];
  const { stderr } = await onSpark(job, folderWith({ in: "a\n" }), 1);
  expect(stderr).toMatch(/^mapfold: a Spark task failed in 2 attempts: Node died.*process\.exit\?\n$/s);
});
