// What a Node user writes without a runtime: readline and a Map, on one thread.
// usage: readline.mjs JOB_NAME INPUT OUTPUT
import { once } from "node:events";
import { createReadStream, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [jobName, input, output] = process.argv.slice(2);
const REQUEST = /"\S+ (\S+) [^"]*" (\d+) (\S+)/;

const totals = new Map();
const add = (key, amount) => totals.set(key, (totals.get(key) ?? 0) + amount);

const JOBS = {
  "log-bytes"(line) {
    const [, path, , bytes] = REQUEST.exec(line);
    add(path, Number(bytes) || 0);
  },
  "tuple-keys"(line) {
    const [, path, status, bytes] = REQUEST.exec(line);
    add(`${path}\t${status}`, Number(bytes) || 0);
  },
  "object-values"(line) {
    const [, path, status, bytes] = REQUEST.exec(line);
    add(path, Number(status) < 400 ? Number(bytes) || 0 : 0);
  },
};

await once(createInterface({ input: createReadStream(input) }).on("line", JOBS[jobName]), "close");
const keys = [...totals.keys()].sort();
writeFileSync(output, keys.map((key) => `${key}\t${totals.get(key)}\n`).join(""));
