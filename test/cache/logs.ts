// Kinds of log for the tests of the cache. Each has something that makes a record depend on the text around it.
import type { Question } from "./workplace.ts";

type Random = (bound: number) => number;

export interface LogKind {
  ending: string;
  header: string;
  /** One record, or a stray line. */
  record(random: Random): string;
  questions: Question[];
}

const pad = (number: number) => String(number).padStart(2, "0");
const clock = (random: Random) => `${pad(random(24))}:${pad(random(60))}:${pad(random(60))}`;
const filler = (random: Random) => "x".repeat(random(400));
const MONTHS = ["Jan", "Mar", "Jun", "Sep", "Dec"];

export const JOB = `
import { defineJob } from "mapfold";
export default defineJob({
  format: "jsonl",
  map(record, emit, context) {
    if (record.n % 97 === 0) return context.reject("a multiple of 97");
    context.count(record.k ?? "none");
    emit(record.k ?? "", { number: record.n, offset: context.offset, file: context.params.names ? context.file : "" });
  },
  reduce(key, values, emit) {
    let order = 0, last;
    for (last of values) order = (order * 31 + last.number + last.offset + last.file.length) % 1000003;
    emit(key, { order, last });
  },
});`;

export const LOG_KINDS: Record<string, LogKind> = {
  csv: {
    ending: "csv",
    header: "k,n,note\n",
    record(random) {
      if (random(300) === 0) return ["Total,1,\n", "k1,many,\n", "k,n,note\n", "k2\n"][random(4)];
      return `k${random(9)},${random(1e6)},${random(3) ? filler(random) : `"a\nk3,7,${filler(random)}\n""b"""`}\n`;
    },
    questions: [
      { by: "k", agg: "count,sum:n,first:n,last:note,p50:n" },
      { call: "sort", by: "k" },
    ],
  },
  jsonl: {
    ending: "jsonl",
    header: "",
    record(random) {
      if (random(300) === 0) return ["{broken\n", '{"n":1}\n'][random(2)];
      return `{"k":"k${random(9)}","n":${random(1e6)},"note":"${filler(random)}"}\n`;
    },
    questions: [
      { by: "_file", agg: "count,last:n" },
      { call: "dedupe", by: "k", keepOrder: true },
      { call: "dedupe", by: "k", count: true },
      { job: "job.mjs" },
      { job: "job.mjs", params: { names: "yes" } },
    ],
  },
  app: {
    ending: "log",
    header: "",
    record(random) {
      const trace = `\tat frame ${filler(random)}\n`.repeat(random(4) ? 0 : random(30));
      return `2024-03-01 ${clock(random)} ${["INFO", "ERROR"][random(2)]} message ${random(1e6)}\n${trace}`;
    },
    questions: [{ format: "app", by: "level", agg: "count,distinct:message,last:message" }],
  },
  syslog: {
    ending: "log",
    header: "",
    record: (random) => `${MONTHS[random(5)]} 15 ${clock(random)} host app[${random(99)}]: ${filler(random)}\n`,
    questions: [{ format: "syslog", by: "time:1mo", agg: "count,first:pid" }],
  },
  w3c: {
    ending: "log",
    header: "#Fields: k n note\n",
    record(random) {
      if (random(500) === 0) return ["#Fields: k n note\n", "#Fields: n k note\n"][random(2)];
      return `${random(9)} ${random(9)} x${filler(random)}\n`;
    },
    questions: [{ format: "w3c", by: "k", agg: "count,sum:n" }],
  },
};

/** Whole records, of at least so many bytes. */
export function recordsOf({ record }: LogKind, bytes: number, random: Random): string {
  let text = "";
  while (text.length < bytes) text += record(random);
  return text;
}
