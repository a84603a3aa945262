// An executor's line to the JVM that started it. See driver/NodeTask.java.
import { readSync } from "node:fs";
import { writeFully } from "../../core/files.ts";
import type { Heartbeat } from "../../core/heartbeat.ts";
import { encodeMessage, type Message, readMessage, type Request } from "../message.ts";

const REPLY_FD = 3;
const REQUEST_FD = 4;

function take(length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  for (let done = 0; done < length;) {
    const got = readSync(REPLY_FD, bytes, done, length - done, null);
    if (got === 0) process.kill(process.pid, "SIGKILL");
    done += got;
  }
  return bytes;
}

/** A request that fails gets no reply: the JVM fails the attempt, and Spark makes another. */
export function callJvm(heartbeat: Heartbeat, request: Request, body?: Uint8Array): Message {
  heartbeat.waiting = true;
  writeFully(REQUEST_FD, encodeMessage(request, body));
  const reply = readMessage(take);
  heartbeat.waiting = false;
  heartbeat.beat();
  return reply;
}
