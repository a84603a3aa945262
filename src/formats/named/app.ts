// The logs of applications: lines that begin with a stamp, as logging libraries and servers write them by default.
import { cellText, constantColumn } from "../../kernels/columns.ts";
import type { Column } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import type { Sample } from "../layout.ts";
import { appLineCutter } from "../messages/app-lines.ts";
import { bareLevelTest } from "../messages/bare-levels.ts";
import { type Cutter, messageScanner } from "../messages/scanner.ts";
import { lineStarts } from "../messages/stamps.ts";
import { withPlainHeads } from "../messages/typography.ts";
import { DROP, judge, RECORDS, type Rows } from "../rows.ts";
import type { Scanner, Wanted } from "../scanner.ts";
import type { ReadSpec } from "../spec.ts";

function createCutter(columns: Record<string, Column>, rows: Rows): Cutter {
  const { time, level, message } = columns;
  const lines = appLineCutter(time, level, message);
  const cut = withPlainHeads((count) => lines.cut(RECORDS, count), rows, RECORDS, message);
  const hasBareLevels = bareLevelTest(lines, columns);
  const empty = constantColumn("");
  let haveLevels = true;
  return {
    opener: lineStarts().opener,
    open(head) {
      const areBare = hasBareLevels(head);
      if (areBare === undefined) return undefined;
      lines.seekBareLevels(areBare);
      if (areBare) rows.top.explain("a level needs no mark to set it apart, as the first two stamped lines show");
      return { dataStart: head.start };
    },
    scan(count) {
      cut(count);
      haveLevels = Boolean(kernel.allFilled(level, count));
      // Only the lines above an input's first stamp can be all blank.
      if (count > 0 && !kernel.hasField(time, 1) && cellText(RECORDS, 0).trim() === "") judge(0, DROP);
    },
    finish(count) {
      if (haveLevels) return;
      lines.spellLevels(level, count);
      // The format has this field even if no line fills it.
      kernel.fillLacking(level, empty, count);
    },
    reason: () => "",
  };
}

export function appScanner(rows: Rows, wanted: Wanted, spec: ReadSpec): Scanner {
  const format = { fields: ["time", "level", "message"], wrapsLines: false, createCutter };
  return messageScanner(format, rows, wanted, spec);
}

/** For each writer, a record and its level. The stamp is between ‹ and ›, and the message follows ». */
const LAYOUTS = [
  ["log4j's BasicConfigurator", "0 [main] INFO »demo.Shop  - started", "INFO"],
  ["log4j2", "‹10:00:00.123› [main] ERROR »demo.Shop - failed", "ERROR"],
  ["logback", "‹10:00:00.123› [pool-1 thread-2] WARN »demo.Shop -- slow", "WARN"],
  ["slf4j-simple", "[main] INFO »demo.Shop - started", "INFO"],
  ["Maven", "[WARNING] »no sources to compile", "WARNING"],
  ["Spring Boot", "‹2024-03-01T10:00:00.123+01:00›  INFO »41 --- [main] demo.Shop : started", "INFO"],
  ["java.util.logging", "‹Mar 01, 2024 9:00:00 AM› demo.Shop main\nSEVERE: »failed", "SEVERE"],
  ["Tomcat", "‹01-Mar-2024 10:00:00.123› WARNING »[main] demo.Shop.start slow", "WARNING"],
  [
    "Hadoop",
    "‹2024-03-01 10:00:00,123› ERROR »[main] demo.Shop: failed\ndemo.Fault: INFO\n\tat demo.Shop.run",
    "ERROR",
  ],
  ["early HDFS", "‹240301 100000› 35 INFO »dfs.Store: added", "INFO"],
  ["Spark", "‹24/03/01 10:00:00› INFO »Runner: started", "INFO"],
  ["ZooKeeper", "‹2024-03-01 10:00:00,123› [myid:1] - WARN  »[Peer[myid=1]/0:2181:Follower@89] - lost", "WARN"],
  ["Kafka", "[‹2024-03-01 10:00:00,123›] INFO »[Broker id=1] started (demo.Broker)", "INFO"],
  ["Elasticsearch", "[‹2024-03-01T10:00:00,123›][WARN ]»[o.e.c.Monitor] [node-1] low disk", "WARN"],
  ["Cassandra", "INFO  [main] ‹2024-03-01 10:00:00,123› »Daemon.java:7 - started", "INFO"],
  ["Dropwizard", "WARN  [‹2024-03-01 10:00:00,123›] »demo.Shop: slow", "WARN"],
  ["Python's basicConfig", "WARNING:»root:low disk", "WARNING"],
  ["Python's usual format", "‹2024-03-01 10:00:00,123› - shop - CRITICAL - »down", "CRITICAL"],
  ["Python, with colons", "‹2024-03-01 10:00:00,123›:ERROR:»shop:failed", "ERROR"],
  ["Python, with a logger named like a level", "‹2024-03-01 10:00:00,123› - trace - ERROR - »failed", "ERROR"],
  ["Django", '[‹01/Mar/2024 10:00:00›] »"GET /error HTTP/1.1" 200 5', ""],
  ["gunicorn", "[‹2024-03-01 10:00:00 +0000›] [7] [INFO] »Booting", "INFO"],
  ["uvicorn", "INFO:     »Started server process", "INFO"],
  ["Celery", "[‹2024-03-01 10:00:00,123›: WARNING/MainProcess] »retrying", "WARNING"],
  ["loguru", "‹2024-03-01 10:00:00.123› | SUCCESS  | »shop:run:7 - paid", "SUCCESS"],
  ["Airflow", "[‹2024-03-01T10:00:00.123+0000›] {runner.py:7} INFO - »queued", "INFO"],
  ["Airflow's web page", "[‹2024-03-01, 10:00:00 UTC›] {runner.py:7} INFO - »queued", "INFO"],
  ["Tornado", "[W ‹240301 10:00:00› web:7] »no token", "WARNING"],
  ["winston, with a label", "‹2024-03-01T10:00:00.123Z› [api] error: »failed", "ERROR"],
  ["log4js", "[‹2024-03-01T10:00:00.123›] [INFO] »default - started", "INFO"],
  ["pino-pretty", "[‹10:00:00.123›] WARN »(77): slow", "WARN"],
  ["bunyan's viewer", "[‹2024-03-01T10:00:00.123Z›]  INFO: »shop/77 on box: started", "INFO"],
  [".NET's console", "fail: »Demo.Shop[1]\n      failed", "FAIL"],
  [".NET's console, with a stamp", "[‹10:00:00›] info: »Demo.Shop[0]\n      started", "INFO"],
  ["Go's log", "‹2024/03/01 10:00:00› »got ERROR from the peer", ""],
  ["Go's slog", "‹2024/03/01 10:00:00› INFO »paid user=ann", "INFO"],
  ["zap", '‹2024-03-01T10:00:00.123Z›\tinfo\t»shop/pay.go:7\tpaid\t{"user": "ann"}', "INFO"],
  ["logrus on a terminal", "ERRO[‹2024-03-01T10:00:00Z›] »failed", "ERRO"],
  ["Gin", '[GIN] ‹2024/03/01 - 10:00:00› | »404 |       1.2µs |       192.0.2.1 | GET      "/a"', ""],
  ["glog and klog", "E‹0301 10:00:00.123456›      12 sync.go:7] »failed", "ERROR"],
  ["Postgres", "‹2024-03-01 10:00:00.123 CET› [77] ann@shop LOG:  »checkpoint starting", "LOG"],
  ["MySQL", "‹2024-03-01T10:00:00.123456Z› 0 [System] »[MY-010116] [Server] starting", "SYSTEM"],
  ["MariaDB", "‹2024-03-01  9:00:00› 0 [Note] »InnoDB: ready", "NOTE"],
  ["Redis", "1:M ‹01 Mar 2024 10:00:00.123› * »Ready to accept", "NOTICE"],
  ["Redis at its start", "1:C ‹01 Mar 2024 10:00:00.123› # »Redis is starting", "WARNING"],
  ["RabbitMQ", "‹2024-03-01 10:00:00.123456+00:00› [warning] »<0.7.0> closing", "WARNING"],
  ["Laravel and Monolog", '[‹2024-03-01 10:00:00›] production.ERROR: »failed {"user":7} []', "ERROR"],
  ["PHP", "[‹01-Mar-2024 10:00:00 Europe/Paris›] »PHP Warning:  no such key", ""],
  ["Ruby's Logger", "W, [‹2024-03-01T10:00:00.123456› #7]  WARN -- : »slow", "WARN"],
  ["Serilog's console", "[‹10:00:00› INF] »started", "INF"],
  ["Serilog's file", "‹2024-03-01 10:00:00.123 +01:00› [ERR] »failed", "ERR"],
  ["NLog", "‹2024-03-01 10:00:00.1234›|WARN|»Demo.Shop|slow", "WARN"],
  ["env_logger", "[‹2024-03-01T10:00:00Z› INFO  shop::pay] »paid", "INFO"],
  ["tracing", "‹2024-03-01T10:00:00.123456Z›  WARN »shop::pay: slow", "WARN"],
  ["spdlog", "[‹2024-03-01 10:00:00.123›] [shop] [info] »started", "INFO"],
  ["nginx's errors", "‹2024/03/01 10:00:00› [emerg] »7#7: bind() failed", "EMERG"],
  ["Apache's errors", "[‹Fri Mar 01 10:00:00.123456 2024›] [core:error] »[pid 7] denied", "ERROR"],
  ["Apache's tracing", "[‹Fri Mar 01 10:00:00.123456 2024›] [rewrite:trace3] »[pid 7] applied", "TRACE"],
  ["NATS", "[7] ‹2024/03/01 10:00:00.123456› [INF] »Server is up", "INF"],
  ["supervisord", "‹2024-03-01 10:00:00,123› CRIT »running as root", "CRIT"],
  ["Android's logcat", "‹03-01 10:00:00.123›  1702  2395 D »Shop: drawn", "DEBUG"],
  ["Windows' servicing log", "‹2024-03-01 10:00:00›, Info                  »CBS    Loaded", "INFO"],
];

export const SAMPLES: Sample[] = /* @__PURE__ */ LAYOUTS.map(([, marked, level]) => ({
  text: marked.replace(/[‹›»]/g, ""),
  records: [{ time: /‹(.*)›/.exec(marked)?.[1] ?? "", level, message: marked.split("»")[1] }],
}));
