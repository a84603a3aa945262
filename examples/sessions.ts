// Cuts each visitor's requests into sessions at every gap of over 30 minutes: ip, start, seconds, requests.
// Try: mapfold run examples/sessions.ts examples/access.log
import { defineJob, type Emit } from "mapfold";

const GAP_MS = 30 * 60_000;

export default defineJob({
  format: "access",
  fields: { ip: "text", time: "time" },
  map: ({ ip, time }, emit: Emit<[string, number], number>) => emit([ip, time], time),
  // Sorted by ip and time, grouped by ip: a visitor's times arrive in order, however the logs are mixed.
  groupBy: 1,
  reduce(ip, times, emit) {
    let start = times.next().value;
    let end = start;
    let requests = 1;
    const finish = () => emit(ip, [new Date(start), (end - start) / 1000, requests]);
    for (const time of times) {
      if (time - end > GAP_MS) {
        finish();
        start = time;
        requests = 0;
      }
      end = time;
      requests++;
    }
    finish();
  },
  stateless: true,
});
