// The counters of a job's commands. Tasks join a group and a name with a comma, which neither can hold.
import type { Stats } from "../../core/stats.ts";

export function counterKey(group: string, name: string): string {
  return `${group},${name}`;
}

/** Lists the counters by group, and gives those of `userCounters` the form `GROUP.NAME`, in which two may coincide. */
export function groupCounters(stats: Stats): void {
  const groups = new Map<string, [string, number][]>();
  const dotted = new Map<string, number>();
  for (const [key, amount] of Object.entries(stats.userCounters)) {
    const [group, name] = key.split(",");
    if (!groups.has(group)) groups.set(group, []);
    groups.get(group)!.push([name, amount]);
    dotted.set(`${group}.${name}`, (dotted.get(`${group}.${name}`) ?? 0) + amount);
  }
  stats.userCounters = Object.fromEntries(dotted);
  stats.counterGroups = Object.fromEntries([...groups].map(([group, members]) => [group, Object.fromEntries(members)]));
}
