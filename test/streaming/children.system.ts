import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLI, folderWith } from "../helpers.ts";
import { asLines, shell, streaming } from "./job.ts";

/** Far more than the pipes and the buffers hold. */
const LARGE = asLines(Array.from({ length: 200_000 }, (_, row) => `${String(row).padStart(6, "0")}\tvalue`));
/** Starts a grandchild, lists both processes in `pids`, and hangs. Neither heeds a polite signal. */
const HANGS = shell('trap "" INT TERM HUP; sleep 600 & echo $$ $! >> pids; wait');
const PATIENT = { timeout: 60_000 };

function pidsIn(cwd: string): string[] {
  return existsSync(join(cwd, "pids")) ? (readFileSync(join(cwd, "pids"), "utf8").match(/\d+/g) ?? []) : [];
}

/** A zombie has ended, and only waits for its new parent. */
function isAlive(pid: string): boolean {
  if (process.platform !== "linux")
    return /^\s*[^Z\s]/.test(String(spawnSync("ps", ["-o", "stat=", "-p", pid]).stdout));
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

async function expectAllEnded(cwd: string): Promise<void> {
  expect(pidsIn(cwd)).not.toEqual([]);
  await expect.poll(() => pidsIn(cwd).filter(isAlive), PATIENT).toEqual([]);
}

describe("a child that fails", () => {
  test.each(["mapper", "combiner", "reducer"])(
    "as the %s, shows the end of its stderr and leaves no output",
    (role) => {
      const others = role === "mapper" ? [] : ["-mapper", "cat"];
      const { stderr, cwd } = streaming(
        LARGE,
        [...others, `-${role}`, shell("seq 50 >&2; printf last >&2; exit 3"), "--attempts", "2"],
        1,
      );
      expect(stderr).toMatch(
        new RegExp(
          `in 2 attempts: the ${role} .* failed with code 3\nThe end of its stderr:\n  42\n[^]*  50\n  last\n`,
        ),
      );
      expect(readdirSync(cwd)).toEqual(["in"]);
    },
  );

  test("is tried again, and only the attempt that succeeds counts", () => {
    const mapper = shell(
      "cat; echo reporter:counter:G,runs,1 >&2; case $mapred_task_id in *_3) ;; *) kill -9 $$;; esac",
    );
    const { text, stderr } = streaming("a\n", ["-mapper", mapper]);
    expect(text).toBe("a\t\n");
    expect(stderr).toContain("\truns=1\n");
  });

  test("to start says why", () => {
    const { stderr } = streaming(
      { "in/a": "", "map.sh": "#!/bin/sh\r\ncat\r\n" },
      ["-file", "map.sh", "-mapper", "map.sh"],
      1,
    );
    expect(stderr).toMatch(/can't start the mapper map.sh: no such file or directory\nDoes its #! line/);
  });

  test("takes the other tasks' children with it", async () => {
    const mapper = shell(
      "if grep -q fail; then until test -s pids; do sleep 0.05; done; exit 1; fi; sleep 600 & echo $$ $! >> pids; wait",
    );
    const { cwd } = streaming(
      { "in/a": "hang\n", "in/b": "fail\n" },
      ["-mapper", mapper, "-j", "2", "-D", "mapred.map.max.attempts=1"],
      1,
    );
    await expectAllEnded(cwd);
  });
});

describe("a child that stops reading", () => {
  test("fails the job, even with status 0", () => {
    expect(streaming(LARGE, ["-mapper", "cat", "-reducer", "head -1", "--attempts", "1"], 1).stderr).toContain(
      "stopped reading",
    );
  });

  test("may leave a small input unread", () => {
    expect(streaming("b\na\n", ["-mapper", "head -1", "-reducer", "echo done"]).text).toBe("done\t\n");
  });

  test("may be allowed to", () => {
    const args = ["-D", "stream.minRecWrittenToEnableSkip_=0", "-mapper", "head -1", "--split-size", "1300000"];
    expect(streaming(LARGE, args).text).toBe("000000\tvalue\n100001\tvalue\n");
  });
});

// Without mkfifo on the path, children get the streams that they get on other systems.
describe.each([
  ["FIFOs", undefined],
  ["sockets", { PATH: "/nonexistent" }],
])("over %s", (_, env) => {
  const path = ["-cmdenv", `PATH=${process.env.PATH}`];

  test("a child may fill stdout and stderr before it reads", () => {
    const floods = shell("seq 100000; yes reporter:status:busy | head -20000 >&2; cat");
    const { stderr } = streaming(LARGE, [...path, "-mapper", floods, "-reducer", floods], 0, env);
    expect(stderr).toContain("Reduce output records=400000\n");
  });

  test("a line without end is refused, not held", () => {
    const { stderr } = streaming("", [...path, "-mapper", "cat /dev/zero", "--memory", "256M"], 1, env);
    expect(stderr).toMatch(/a line of over .* that the mapper wrote/);
  });
});

test("a child can open its streams by name, however late", () => {
  const { text, stderr } = streaming("a\n", [
    "-mapper",
    shell("sleep 0.2; cat /dev/stdin > /dev/stdout; echo said > /dev/stderr"),
  ]);
  expect(text).toBe("a\t\n");
  expect(stderr).toMatch(/^said\n/);
});

describe("no process outlives the job", () => {
  test("when it succeeds, though late output is kept", async () => {
    const mapper = shell("sleep 600 > /dev/null & echo $! >> pids; (sleep 0.2; echo late) &");
    const { cwd, text } = streaming("", ["-mapper", mapper]);
    expect(text).toBe("late\t\n");
    await expectAllEnded(cwd);
  });

  test("when a task times out", async () => {
    const { cwd, stderr } = streaming(
      LARGE,
      ["-D", "mapreduce.task.timeout=1500", "--attempts", "2", "-mapper", HANGS],
      1,
    );
    expect(stderr).toContain("failed in 2 attempts: it made no progress for 1.5 s");
    await expectAllEnded(cwd);
  });

  test.each([
    ["SIGINT", 130, ["-mapper", HANGS]],
    ["SIGTERM", 143, ["-mapper", "cat", "-reducer", HANGS]],
  ] as const)("on %s", async (signal, status, args) => {
    const cwd = folderWith({ "in/a": LARGE });
    const job = spawn(process.execPath, [CLI, "streaming", "-input", "in", "-output", "out", ...args], { cwd });
    onTestFinished(() => void job.kill());
    await expect.poll(() => pidsIn(cwd), PATIENT).toHaveLength(2);
    job.kill(signal);
    const [code, endedBy] = await once(job, "exit");
    expect([status, signal]).toContain(code ?? endedBy);
    await expectAllEnded(cwd);
    expect(readdirSync(cwd).sort()).toEqual(["in", "pids"]);
  });
});
