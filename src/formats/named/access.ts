// Common and combined access logs. Their layout is in `../access`, since --log-format shares it.
import type { Sample } from "../layout.ts";

export const SAMPLES: Sample[] = [
  {
    text: '192.0.2.1 - ann [01/Mar/2024:10:00:00 +0000] "GET /a?x=1 HTTP/1.1" 200 512 "-" "demo/1"',
    records: [{ ip: "192.0.2.1", user: "ann", path: "/a", query: "x=1", status: "200", bytes: "512" }],
  },
];
