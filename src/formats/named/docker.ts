// The files of Docker's default logging driver, json-file.
import { cellStart, cellText, copyColumn } from "../../kernels/columns.ts";
import { type Column, DOCKER_WRAPPER, HAS_CODES, HAS_OTHERS } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocateColumn } from "../../kernels/memory.ts";
import { buildPaths } from "../json-paths.ts";
import type { Sample } from "../layout.ts";
import { withJoinedPieces } from "../messages/pieces.ts";
import { messageScanner } from "../messages/scanner.ts";
import { BAD, DROP, judge, type Rows } from "../rows.ts";
import { clearColumns, type Scanner, type Wanted } from "../scanner.ts";
import type { ReadSpec } from "../spec.ts";

export function dockerScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const createCutter = ({ time, stream, message }: Record<string, Column>) => {
    const columns = [time, stream, message];
    const paths = buildPaths(["time", "stream", "log"], columns);
    const others = allocateColumn();
    const asRead = allocateColumn();
    const scan = (count: number) => {
      clearColumns(columns, count);
      const findings = kernel.cutDockerLines(count, time, stream, message, others);
      if (findings & HAS_OTHERS) {
        copyColumn(asRead, others, count);
        kernel.scanJsonCells(others, count, paths);
        for (let row = 0; row < count; row++) {
          if (cellStart(asRead, row) === 0 || cellStart(others, row) !== 0) continue;
          judge(row, cellText(asRead, row).trim() ? BAD : DROP);
        }
      }
      kernel.dropLineEnds(message, count);
      // Colour codes are escaped in the file, so framing has not seen them.
      if (findings & (HAS_CODES | HAS_OTHERS)) kernel.dropCodes(message, 0, count);
    };
    const reason = () => "not a line of Docker's json-file log, which is one JSON object";
    return withJoinedPieces(DOCKER_WRAPPER, { scan, reason }, message, rows, spec);
  };
  return messageScanner({ fields: ["time", "stream", "message"], wrapsLines: true, createCutter }, rows, wanted, spec);
}

export const SAMPLES: Sample[] = [
  {
    text: `{"log":"level=warn msg=\\"slow disk\\"\\n","stream":"stderr","time":"2024-03-01T10:00:00.123456789Z"}`,
    records: [{ time: "2024-03-01T10:00:00.123456789Z", stream: "stderr", level: "warn", msg: "slow disk" }],
  },
  {
    text: `{"log":"{\\"n\\":","stream":"stdout","attrs":{"tag":"web"},"time":"2024-03-01T10:00:00.1Z"}
{"log":"12}\\r\\n","stream":"stdout","attrs":{"tag":"web"},"time":"2024-03-01T10:00:00.1Z"}`,
    records: [{ message: '{"n":12}', n: "12" }],
  },
];
