#!/usr/bin/env node
// The command's entry. It is small, so that a job's first thread starts up while the rest is being loaded.
import { startSpareThread } from "../engine/coordinator/new-thread.ts";

const JOB_COMMAND = /^(peek|patterns|group|filter|sort|dedupe|wordcount|run|streaming)$/;
/** With these, the thread would go unused, or have the wrong limits. */
const SPOILING_FLAG = /^(-h|--help|--spark|--memory|--workers)(=|$)/;

const [name, ...rest] = process.argv.slice(2);
if (JOB_COMMAND.test(name) && !rest.some((word) => SPOILING_FLAG.test(word))) startSpareThread();
void import("./main.ts");
