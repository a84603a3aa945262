// Syslog by RFC 3164 and RFC 5424, the files of rsyslog, and journalctl's short output.
import { cellEnd, cellStart, cellText, setCell } from "../../kernels/columns.ts";
import { type Column, VERDICTS } from "../../kernels/exports.ts";
import { bytes, kernel } from "../../kernels/kernel.ts";
import { allocateBytes, allocateColumn } from "../../kernels/memory.ts";
import type { Sample } from "../layout.ts";
import { type Cutter, messageScanner } from "../messages/scanner.ts";
import { syslogLayout } from "../messages/syslog-layout.ts";
import { withPlainHeads } from "../messages/typography.ts";
import { BAD, DROP, judge, RECORDS, type Rows } from "../rows.ts";
import { clearColumns, type Scanner, type Wanted } from "../scanner.ts";
import type { ReadSpec } from "../spec.ts";
import { compileTemplates } from "../template.ts";

/** A priority is eight times the number of its facility, plus that of its level. */
const FACILITIES =
  "kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp audit alert clock " +
  "local0 local1 local2 local3 local4 local5 local6 local7";
const LEVELS = "EMERG ALERT CRIT ERROR WARNING NOTICE INFO DEBUG";
const ZERO = 0x30;

function priorityReader(priorities: Column, facilities: Column, levels: Column): (count: number) => void {
  const [facilityNames, levelNames] = [FACILITIES, LEVELS].map((list) => list.split(" ").map(allocateBytes));
  return (count) => {
    clearColumns([facilities, levels], count);
    if (!kernel.hasField(priorities, count)) return;
    for (let row = 0; row < count; row++) {
      let priority = 0;
      const end = cellEnd(priorities, row);
      for (let at = cellStart(priorities, row); at < end; at++) priority = 10 * priority + bytes[at] - ZERO;
      const facility = facilityNames[Math.floor(priority / levelNames.length)];
      if (end === 0 || !facility) continue;
      const level = levelNames[priority % levelNames.length];
      setCell(facilities, row, facility[0], facility[1]);
      setCell(levels, row, level[0], level[1]);
    }
  };
}

function createCutter({ facility, level, ...columns }: Record<string, Column>, rows: Rows): Cutter {
  const { templates, opener } = syslogLayout();
  const priority = allocateColumn();
  const lines = compileTemplates(templates, new Map(Object.entries({ ...columns, priority })));
  const cut = withPlainHeads(lines.scan, rows, RECORDS, columns.message);
  const readPriorities = priorityReader(priority, facility, level);
  return {
    opener,
    scan(count) {
      cut(count);
      readPriorities(count);
      if (kernel.allKept(count)) return;
      for (let row = 0; row < count; row++) {
        if (bytes[VERDICTS + row] < BAD) continue;
        const text = cellText(RECORDS, row).trim();
        if (text !== "" && !/^-- .* --$/.test(text)) continue;
        judge(row, DROP);
        if (text) rows.tally("left out {remark} of journalctl");
      }
    },
    reason: () => "not a line of syslog, which begins with a priority or with a stamp such as Mar  1 10:00:00",
  };
}

export function syslogScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const fields = ["time", "host", "app", "pid", "facility", "level", "message"];
  const format = { fields, wrapsLines: true, createCutter };
  return messageScanner(format, rows, wanted, spec);
}

export const SAMPLES: Sample[] = [
  {
    text: "Mar  1 10:00:00 box sshd(pam_unix)[7]: authentication failure; rhost=192.0.2.1  user=ann",
    records: [{ time: "Mar  1 10:00:00", host: "box", app: "sshd(pam_unix)", pid: "7", rhost: "192.0.2.1" }],
  },
  {
    text: "2024-03-01T10:00:03.000001+00:00 box kernel: [1.5] eth0 is up",
    records: [{ time: "2024-03-01T10:00:03.000001+00:00", app: "kernel", pid: "", message: "[1.5] eth0 is up" }],
  },
  {
    text: "<34>Mar 11 10:00:00 192.0.2.7 su: refused for ann",
    records: [{ host: "192.0.2.7", app: "su", facility: "auth", level: "CRIT", message: "refused for ann" }],
  },
  {
    text: "<13>Mar  1 10:00:00 backup[12]: sent without a host",
    records: [{ host: "", app: "backup", pid: "12", facility: "user", level: "NOTICE" }],
  },
  {
    text: `<163>1 2024-03-01T10:00:02.003Z box shop 8 ID7 [a@1 b="c\\] d"][e@1] out of stock`,
    records: [{ app: "shop", pid: "8", facility: "local4", level: "ERROR", message: "out of stock" }],
  },
  {
    text: "<14>1 - - - - - -\n<14>1 2024-03-01T10:00:02Z box shop - - - \ufeffopened",
    records: [
      { time: "", host: "", app: "", pid: "", message: "" },
      { host: "box", pid: "", message: "opened" },
    ],
  },
  {
    text: "-- Boot 0123abcd --\nMar 01 10:00:00 box shop[9]: first line\n      second\n-- Reboot --\nMar 01 10:00:01.250000 box shop[9]: WARN low",
    records: [{ message: "first line\n      second" }, { time: "Mar 01 10:00:01.250000", level: "WARN" }],
  },
  {
    text: "Mar  1 10:00:00 mac Web Helper[3] ([4]): denied\nMar  1 10:00:01 mac last message repeated 2 times\nMar  1 10:00:02 mac syslogd 1.5: restart",
    records: [
      { app: "Web Helper", pid: "3", message: "([4]): denied" },
      { host: "mac", app: "", message: "last message repeated 2 times" },
      { app: "syslogd", message: "restart" },
    ],
  },
];
