// A preload that makes Linux behave like another system where that matters to mapfold. SYSTEM names the system, and
// FAULTS lists what goes wrong besides, with commas. Paths keep their usual form.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const net = require("node:net");
const { basename, join } = require("node:path");

const { SYSTEM, FAULTS = "" } = process.env;
const has = (fault) => FAULTS.split(",").includes(fault);
Object.defineProperty(process, "platform", { value: SYSTEM });

const refusal = (code) => Object.assign(new Error(`${code}: refused`), { code });

/** Makes a function of `fs` throw whenever `applies` holds for its arguments. */
function refuse(name, code, applies = () => true) {
  const original = fs[name];
  fs[name] = (...args) => {
    if (applies(...args)) throw refusal(code);
    return original(...args);
  };
}

/** Each refusal also moves the clock on, so that a minute's patience is soon over. */
function refuseRenames(count) {
  const { now } = Date;
  let refused = 0;
  Date.now = () => now() + refused * 10_000;
  const isRefused = (from, to) => {
    if (basename(from) !== "new") return false;
    if (has("rival") && refused === 0) fs.cpSync("rival", to, { recursive: true });
    return (fs.existsSync(to) || refused < count) && ++refused > 0;
  };
  const { rename } = fs;
  refuse("renameSync", "EPERM", isRefused);
  fs.rename = (from, to, done) => (isRefused(from, to) ? done(refusal("EPERM")) : rename(from, to, done));
}

function roundInodes() {
  const { statSync } = fs;
  fs.statSync = (path, options) => {
    const stats = statSync(path, options);
    // Only bits that a double loses tell the files apart.
    const ino = stats && 2n ** 63n + BigInt(basename(String(path)).charCodeAt(0));
    return stats?.isFile() ? Object.assign(stats, { ino: options?.bigint ? ino : Number(ino) }) : stats;
  };
}

if (SYSTEM === "win32") {
  refuse("symlinkSync", "EPERM", (target, _, type) => type !== "junction" || !fs.statSync(target).isDirectory());
  refuse("mkdirSync", "EPERM", (path) => join(path) === process.cwd() || path === ".");
  refuseRenames(has("scanned") ? 3 : has("locked") ? Infinity : 0);
  if (has("no links")) for (const name of ["symlinkSync", "linkSync"]) refuse(name, "EINVAL");
  if (has("in use")) for (const name of ["rmSync", "unlinkSync"]) refuse(name, "EBUSY");
  if (has("large inodes")) roundInodes();
}

if (SYSTEM === "darwin") {
  // A socket on a pipe never learns that the last writer has left. Those to a child are no pipes.
  const { push } = net.Socket.prototype;
  net.Socket.prototype.push = function (chunk, ...rest) {
    return chunk === null && fs.fstatSync(this._handle.fd).isFIFO() ? false : push.call(this, chunk, ...rest);
  };
}

syncBuiltinESMExports();
