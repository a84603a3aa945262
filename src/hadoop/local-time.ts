const MINUTE_MS = 60_000;

/** As `2024-03-09 14:05:59.120`, in this machine's time zone. */
export function localTime(time: Date): string {
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * MINUTE_MS);
  return shifted.toISOString().replace("T", " ").replace("Z", "");
}
