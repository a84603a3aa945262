#!/usr/bin/env node
// The command's entry. It is small, so that a job's first thread starts up while the rest is being loaded.
import { startSpareThread } from "../engine/coordinator/new-thread.ts";
import { JOB_COMMAND_NAMES } from "./job-command-names.ts";

const FLAG_NAME = /(?<=^--)[\w-]+|(?<=^-)\w/;
const ALIASES: Record<string, string> = { h: "help", j: "workers" };

const [name, ...rest] = process.argv.slice(2);
const options = rest.flatMap((word) => FLAG_NAME.exec(word)?.[0] ?? []).map((flag) => ALIASES[flag] ?? flag);
if ([...JOB_COMMAND_NAMES, "streaming"].includes(name) && !options.includes("help")) startSpareThread(options, true);
void import("./main.ts");
