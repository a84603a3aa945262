// A preload that forces an event at an exact point of the commit to the folder `out`.
// BEFORE_RENAME lists, with commas, what happens before each rename from or to that folder, or of the hidden one beside it.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { basename, join } = require("node:path");

const EVENTS = {
  nothing() {},
  SIGKILL: () => process.kill(process.pid, "SIGKILL"),
  SIGTERM: () => process.kill(process.pid, "SIGTERM"),
  failure() {
    throw Object.assign(new Error("i/o error"), { code: "EIO" });
  },
  rival(to) {
    fs.mkdirSync(to);
    fs.writeFileSync(join(to, "part-r-00000"), "rival\n");
    fs.writeFileSync(join(to, "_SUCCESS"), "");
  },
};

const pending = process.env.BEFORE_RENAME.split(",");
const { renameSync } = fs;
fs.renameSync = (from, to) => {
  if (pending.length > 0 && [from, to].some((path) => /^(out|\.mapfold-.*)$/.test(basename(path)))) {
    const event = pending.shift();
    // This lets the test see that the point was reached.
    fs.appendFileSync("events", `${event}\n`);
    EVENTS[event](to);
  }
  renameSync(from, to);
};
syncBuiltinESMExports();
