export function sum<T>(items: Iterable<T>, amount: (item: T) => number = Number): number {
  let total = 0;
  for (const item of items) total += amount(item);
  return total;
}

export function totalBytes(items: Iterable<{ bytes: number }>): number {
  return sum(items, ({ bytes }) => bytes);
}
