// What this process may use of the machine, container limits included.
import { existsSync, readFileSync, statfsSync } from "node:fs";
import { availableParallelism, tmpdir, totalmem } from "node:os";
import { MAX_WORKERS } from "../../core/limits.ts";
import { clamp, GIB, MIB } from "../../core/units.ts";

export const LEAST_MEMORY_BYTES = 256 * MIB;
const TMPFS_MAGIC = 0x01021994;
const DISK_TMP = "/var/tmp";

function readWords(path: string): string[] {
  return existsSync(path) ? readFileSync(path, "utf8").trim().split(" ") : [];
}

/** Node 20 follows CPU affinity but not a control group's quota. */
export function usableCores(): number {
  const group = /^0::(.*)$/m.exec(readWords("/proc/self/cgroup").join(" "))?.[1] ?? "";
  const quotas = [
    readWords(`/sys/fs/cgroup${group}/cpu.max`),
    readWords("/sys/fs/cgroup/cpu.max"),
    ["quota", "period"].flatMap((name) => readWords(`/sys/fs/cgroup/cpu/cpu.cfs_${name}_us`)),
  ];
  const allowed = quotas
    .map(([quota, period]) => Math.ceil(Number(quota) / Number(period)))
    .filter((cores) => cores > 0);
  return Math.min(availableParallelism(), ...allowed);
}

export function usableMemoryBytes(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

export function defaultWorkers(): number {
  return Math.min(usableCores(), MAX_WORKERS);
}

export function defaultMemoryBytes(): number {
  return clamp(Math.floor(usableMemoryBytes() / 4), LEAST_MEMORY_BYTES, 4 * GIB);
}

/** Spilling to a file system in memory would defeat the purpose. */
export function defaultTmpDir(): string {
  const isInMemory = (path: string) => existsSync(path) && statfsSync(path).type === TMPFS_MAGIC;
  return isInMemory(tmpdir()) && existsSync(DISK_TMP) && !isInMemory(DISK_TMP) ? DISK_TMP : tmpdir();
}
