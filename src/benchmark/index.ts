// What the scripts in bench/ import, as dist/benchmark.js. It is no part of the public API.
export { formatSize, parseCount, parseSize } from "../core/units.ts";
export { interruptible } from "../core/interruptible.ts";
export { measure, sameOutput } from "./timer.ts";
