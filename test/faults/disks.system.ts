import { readdirSync, readFileSync, renameSync, statSync, truncateSync, writeFileSync, appendFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { filesIn, folderWith, mapfold } from "../helpers.ts";
import { seededRandom } from "../property.ts";
import { started } from "../running.ts";
import { shell, works } from "../shell.ts";

const random = seededRandom(1);
const LINES = Array.from({ length: 40_000 }, () => `${random(2 ** 32)} ${random(2 ** 32)}\n`).join("");

describe("a full disk", () => {
  const mount = "mount -t tmpfs -o size=64k tmpfs";
  const canMount = works(`unshare -rm ${mount} /mnt`);

  test.skipIf(!canMount).each([
    ["--tmp-dir small -o out", /scratch folder .*small.*: no space left on device\n.*--tmp-dir/],
    ["-o small/out", /can't write small\/out\/part-r-00000: no space left on device\nMake room/],
    ["> small/out", /can't write the result: no space left on device/],
  ])("a small file system: %s", (options, message) => {
    const cwd = folderWith({ "a.txt": LINES });
    const script = `${mount} small; mapfold sort a.txt ${options}; echo $?; find . -name ".mapfold*" -o -name out -type d`;
    const { stdout, stderr } = shell(`mkdir small; unshare -rm bash -c '${script}'`, cwd);
    expect([stdout, stderr]).toEqual(["1\n", expect.stringMatching(message)]);
  });

  test.each([
    ["a spill", "mapfold sort --tmp-dir tmp -o out a.txt", /scratch folder .*: file too large\n.*--tmp-dir/],
    ["piped input", "mapfold sort --tmp-dir tmp -o out < a.txt", /scratch folder .*: file too large\n.*--tmp-dir/],
    [
      "a part",
      "mapfold sort --tmp-dir tmp -o out --split-size 20K a.txt",
      /can't write out\/part-r-00000: file too large/,
    ],
    [
      "stdout",
      "mapfold sort --tmp-dir tmp --split-size 20K a.txt > ../$$.txt",
      /can't write the result: file too large/,
    ],
  ])("a limit on the size of files, under %s", (_, script, message) => {
    const cwd = join(folderWith({ "work/a.txt": LINES }), "work");
    expect(shell(`ulimit -f 100; ${script}`, cwd, 1).stderr).toMatch(message);
    expect(readdirSync(cwd, { recursive: true }).sort()).toEqual(["a.txt", "tmp"]);
  });

  test.skipIf(!works("test -c /dev/full")).each(["> /dev/full", "--stats /dev/full", "--rejects /dev/full"])(
    "/dev/full: %s",
    (option) => {
      const cwd = folderWith({ "a.jsonl": '{"a":1}\nbad\n' });
      expect(shell(`mapfold group --by a --skip-bad a.jsonl ${option}`, cwd, 1).stderr).toMatch(
        /^mapfold: .*no space left on device/,
      );
    },
  );
});

describe("what may not be read or written", () => {
  const unprivileged = process.getuid?.() === 0 ? "setpriv --bounding-set -dac_override,-dac_read_search" : "";

  test.skipIf(!works(`${unprivileged} true`)).each([
    ["in/b.txt", "in", "can't read in/b.txt: permission denied"],
    ["in", "in", "can't read in: permission denied"],
    ["in", "in/a.txt", "can't read in/a.txt: permission denied"],
    ["in", "-o in/out /dev/null", "can't write in/out: permission denied"],
    ["in", "--tmp-dir in /dev/null", "can't make a scratch folder in in: permission denied"],
  ])("without rights to %s: sort %s", (path, args, message) => {
    const cwd = folderWith({ "in/a.txt": "a\n", "in/b.txt": "b\n" });
    const script = `trap 'chmod 700 ${path}' EXIT; chmod 0 ${path}; ${unprivileged} "$NODE" "$CLI" sort ${args}`;
    expect(shell(script, cwd, 1)).toEqual({ stdout: "", stderr: expect.stringContaining(message) });
  });

  test("a folder as stdin", () => {
    expect(shell("mapfold sort < .", folderWith(), 1).stderr).toMatch(/can't read .*directory/);
  });
});

describe("an input that changes during the job", () => {
  const change = async (action: (path: string) => void) => {
    const cwd = folderWith({ "a.log": "b\na\n" });
    const job = started(["sort", "-o", "out", "-", "a.log"], cwd);
    await job.logged(/phase="map"/);
    action(join(cwd, "a.log"));
    return { cwd, ...(await job.ended("")) };
  };
  const rotate = (path: string) => {
    renameSync(path, `${path}.1`);
    writeFileSync(path, "another file\n");
  };

  test.each([
    ["rotated", rotate],
    ["cut", (path: string) => truncateSync(path, 2)],
  ])("is %s", async (_, action) => {
    const { cwd, status, stderr } = await change(action);
    expect([status, stderr]).toEqual([1, expect.stringContaining("a.log was replaced or cut")]);
    expect(readdirSync(cwd)).not.toContain("out");
  });

  test("is cut while it is open", () => {
    const cwd = folderWith({ "a.log": LINES });
    const map = "process.getBuiltinModule('fs').truncateSync('a.log')";
    expect(mapfold(["run", "--map", map, "a.log"], { cwd, status: 1 }).stderr).toContain("a.log was replaced or cut");
  });

  test("grows, and is read to its size at the start", async () => {
    const { cwd } = await change((path) => appendFileSync(path, "later\n"));
    expect(filesIn(join(cwd, "out"))["part-r-00000"]).toBe("a\nb\n");
  });
});

const flipAt = (share: number) => (path: string) => {
  const content = readFileSync(path);
  content[Math.floor(share * (content.length - 1))] ^= 0x10;
  writeFileSync(path, content);
};

test.each([
  ["a flipped bit at its start", flipAt(0)],
  ["a flipped bit in its middle", flipAt(0.5)],
  ["a flipped bit at its end", flipAt(1)],
  ["its end cut off", (path: string) => truncateSync(path, statSync(path).size >> 1)],
])("a spill file with %s fails the job", async (_, damage) => {
  const cwd = folderWith({ "a.txt": LINES });
  const job = started(["sort", "-j", "1", "--tmp-dir", "tmp", "-o", "out", "a.txt", "-"], cwd);
  await job.logged(/attempt ended/);
  const files = readdirSync(join(cwd, "tmp"), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  for (const { parentPath, name } of files) damage(join(parentPath, name));
  expect(await job.ended("")).toEqual({
    status: 1,
    stderr: expect.stringMatching(/scratch file .* is damaged\n.*--tmp-dir/),
  });
  expect(readdirSync(cwd, { recursive: true }).sort()).toEqual(["a.txt", "tmp"]);
});

describe("under a low limit on open files", () => {
  test("10,000 inputs", () => {
    const cwd = folderWith(
      Object.fromEntries(Array.from({ length: 10_000 }, (_, file) => [`in/${file}.csv`, `k,n\n${file % 2},${file}\n`])),
    );
    // Deleting them can outlast the time that a test's cleanup has.
    expect(shell("ulimit -n 64; mapfold group -j 2 --by k --agg count,sum:n in && rm -r in", cwd).stdout).toBe(
      "0\t5000\t24995000\n1\t5000\t25000000\n",
    );
  });

  test("a job ends, and says why, when too few are left to start a thread", () => {
    // Node needs about 18 for itself, and a thread a few more.
    const script = `for limit in $(seq 17 30); do
      (ulimit -n $limit; timeout 10 "$NODE" "$CLI" group a.csv 2>&1; echo "status $?")
    done`;
    const { stdout } = shell(script, folderWith({ "a.csv": "k,n\na,1\n" }));
    expect(stdout).toContain("mapfold: the system allows no more open files");
    expect(stdout).not.toMatch(/status 124|at startSpareThread/);
    expect(stdout).toMatch(/\n1\nstatus 0\n$/);
  });

  test("600 reducers, and 200 runs", () => {
    const cwd = folderWith({ "a.txt": LINES });
    shell("ulimit -n 64; mapfold dedupe -j 2 --reducers 600 --split-size 4K -o out a.txt", cwd);
    const parts = Object.values(filesIn(join(cwd, "out")));
    expect(parts).toHaveLength(601);
    expect(parts.join("").split("\n").sort()).toEqual(LINES.split("\n").sort());
  });
});

test("a job in a folder that has been removed says so", () => {
  const cwd = folderWith({ "a.txt": "a\n" });
  const { stderr } = shell(`mkdir gone; cd gone; rmdir ../gone; mapfold sort '${join(cwd, "a.txt")}'`, cwd, 1);
  expect(stderr).toContain("the current folder has been removed");
});
