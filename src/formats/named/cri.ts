// The files in which Kubernetes keeps a container's output, as containerd and CRI-O write them.
import { CRI_WRAPPER } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import type { Sample } from "../layout.ts";
import { withJoinedPieces } from "../messages/pieces.ts";
import { messageScanner } from "../messages/scanner.ts";
import { ANYTHING, picture, run } from "../pattern.ts";
import type { Rows } from "../rows.ts";
import type { Scanner, Wanted } from "../scanner.ts";
import type { ReadSpec } from "../spec.ts";
import { compileTemplates, type Template } from "../template.ts";

function template(): Template {
  return [
    { plain: { name: "time", picture: picture("9999-99-99T99:99:99"), run: run(/[\d.:Z+-]/), text: " " } },
    { plain: { name: "stream", picture: picture("stdaaa"), text: " " } },
    { plain: { run: run(/[FP]/, 1, 1), text: " ", mayEnd: true } },
    { plain: { name: "message", run: run(ANYTHING, 0), text: "", mayEnd: true } },
  ];
}

export function criScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const createCutter = (columns: Record<string, number>) => {
    const lines = compileTemplates([template()], new Map(Object.entries(columns)));
    const scan = (count: number) => {
      lines.scan(count);
      if (rows.mayHaveCodes) kernel.dropCodes(columns.message, 0, count);
    };
    const reason = () => "not a line of a CRI log, which has a stamp, stdout or stderr, F or P, and the message";
    return withJoinedPieces(CRI_WRAPPER, { scan, reason }, columns.message, rows, spec);
  };
  return messageScanner({ fields: ["time", "stream", "message"], wrapsLines: true, createCutter }, rows, wanted, spec);
}

export const SAMPLES: Sample[] = [
  {
    text: '2024-03-01T10:00:00.123456789Z stdout F {"level":"info","req":{"path":"/cart"}}',
    records: [{ time: "2024-03-01T10:00:00.123456789Z", stream: "stdout", level: "info", "req.path": "/cart" }],
  },
  {
    text: "2024-03-01T11:00:00.1+01:00 stderr F W0301 10:00:00.100000       1 sync.go:7] retrying pod=web",
    records: [{ time: "2024-03-01T11:00:00.1+01:00", level: "WARNING", pod: "web" }],
  },
  {
    text: "2024-03-01T10:00:00Z stdout P one \n2024-03-01T10:00:01Z stderr F other\n2024-03-01T10:00:02Z stdout F line",
    records: [
      { time: "2024-03-01T10:00:00Z", stream: "stdout", message: "one line" },
      { time: "2024-03-01T10:00:01Z", stream: "stderr", message: "other" },
    ],
  },
];
