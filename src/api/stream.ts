import { PassThrough } from "node:stream";
import type { EngineOptions } from "../coordinator/settings.ts";
import { Cursor } from "../encoding/cursor.ts";
import { readValue } from "../encoding/values.ts";
import { fromTsvCell } from "../output/escape.ts";
import type { PlannedJob } from "../task/step.ts";
import { runPlanned } from "./run.ts";

/** Gives a job's pairs as they are written. The job waits for a slow reader, and stops when the reader does. */
export async function* streamPairs(job: PlannedJob, options: EngineOptions): AsyncGenerator<unknown, void> {
  const stdout = new PassThrough({ encoding: "latin1" });
  const stop = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, stop.signal]) : stop.signal;
  const running = runPlanned(job, {
    ...options,
    output: undefined,
    compress: undefined,
    stdout,
    handover: true,
    signal,
  });
  const ended = running.then(
    () => stdout.end(),
    () => stdout.end(),
  );
  try {
    let partial = "";
    for await (const chunk of stdout as AsyncIterable<string>) {
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop()!;
      for (const line of lines) {
        const bytes = Buffer.from(fromTsvCell(line), "latin1");
        signal.throwIfAborted();
        yield readValue(new Cursor(bytes), 0, bytes.length);
      }
    }
    await running;
  } finally {
    stop.abort();
    await ended;
  }
}
