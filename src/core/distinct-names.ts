/** Adds its number, counted from 1, to each column's name that an earlier one has taken. */
export function distinctNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  names.forEach((name, index) => {
    while (taken.has(name)) name += `_${index + 1}`;
    taken.add(name);
  });
  return [...taken];
}
