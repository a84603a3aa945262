// The process of one Spark task. A thread does the work, so that this one stays free to notice a hang.
import { writeSync } from "node:fs";
import { deserialize } from "node:v8";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import { errorCode } from "../../core/errors.ts";
import { Heartbeat } from "../../core/heartbeat.ts";
import { builtFile } from "../../core/paths.ts";
import { Watchdog } from "../../core/watchdog.ts";
import { resourceLimitsOf } from "../../engine/coordinator/budget.ts";
import { callJvm } from "./channel.ts";
import type { Order } from "./order.ts";

const TICK_MS = 100;

/** The JVM reports the last words. `process.exit` would wait for a thread that is in a system call. */
function die(lastWords: string): void {
  writeSync(2, `\n${lastWords}\n`);
  process.kill(process.pid, "SIGKILL");
}

function supervise(): void {
  const heartbeat = new Heartbeat();
  const { fields, body } = callJvm(heartbeat, { op: "begin" });
  const order: Order = { ...fields, ...deserialize(body), heartbeat: heartbeat.cells };
  const { kernelBytes, recordBytes } = order.budget;
  new Worker(builtFile("spark-executor.js"), {
    workerData: { kernelBytes, recordBytes, order },
    resourceLimits: resourceLimitsOf(order.budget),
  })
    .on("error", (error) =>
      die(
        errorCode(error) === "ERR_WORKER_OUT_OF_MEMORY"
          ? "The job's own code ran out of memory. Raise --memory, or hold less."
          : `Node ${process.version} failed: ${error.message}`,
      ),
    )
    .on("exit", () => die("Its thread ended. Does the job call process.exit?"));

  const jvm = process.ppid;
  const watchdog = new Watchdog(heartbeat, TICK_MS, order.taskTimeoutMs);
  setInterval(() => {
    watchdog.tick();
    if (process.ppid !== jvm) die("The executor has gone.");
    if (watchdog.hasExpired)
      die(`It made no progress for ${order.taskTimeoutMs / 1000} s. If it only needs longer, raise --task-timeout.`);
  }, TICK_MS);
}

if (isMainThread) supervise();
else void import("./tasks.ts").then(({ carryOut }) => carryOut(workerData.order));
