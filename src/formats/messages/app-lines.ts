// Sets up the kernel that cuts an application's log lines into stamp, level and message.
import { type Address, AppLines, CLOCK_WORD, type Column, LEVEL_SIGN, LEVEL_WORD } from "../../kernels/exports.ts";
import { RARE_LEVEL_WORD, WORD_TABLE_BYTES } from "../../kernels/exports.ts";
import { kernel } from "../../kernels/kernel.ts";
import { allocate, allocateBytes } from "../../kernels/memory.ts";
import { allocateStruct, writeField } from "../../kernels/structs.ts";
import { allocateRanges } from "../byte-classes.ts";
import { compilePattern } from "../template.ts";
import { zoneLetters } from "../zone-names.ts";
import { lineStarts } from "./stamps.ts";

const LEVELS =
  "TRACE DEBUG VERBOSE INFO INFORMATION NOTICE SUCCESS WARN WARNING ERROR SEVERE CRIT CRITICAL ALERT EMERG EMERGENCY " +
  "FATAL PANIC DPANIC FINE FINER FINEST VRB TRC DBG INF WRN ERR FTL TRCE DBUG FAIL TRAC DEBU ERRO FATA PANI";
/** Of Postgres, MySQL and java.util.logging. */
const RARE_LEVELS = "LOG DETAIL HINT STATEMENT CONTEXT QUERY LOCATION NOTE SYSTEM CONFIG";
/** The letters of glog, Android and Tornado, and the signs of Redis, each before its level. */
const SIGNS = "VVERBOSE DDEBUG IINFO WWARNING EERROR FFATAL CCRITICAL .DEBUG -VERBOSE *NOTICE #WARNING";

function allocateWordTable(): Address {
  const table = allocate(WORD_TABLE_BYTES);
  kernel.clearBytes(table, WORD_TABLE_BYTES);
  const add = (list: string, kind: number) => {
    let [at] = allocateBytes(list);
    for (const { length } of list.split(" ")) {
      if (kind === LEVEL_SIGN) kernel.addWord(table, at, 1, kind, at + 1, length - 1);
      else kernel.addWord(table, at, length, kind, at, length);
      at += length + 1;
    }
  };
  add(LEVELS, LEVEL_WORD);
  add(RARE_LEVELS, RARE_LEVEL_WORD);
  add(SIGNS, LEVEL_SIGN);
  add(["AM", "PM", ...zoneLetters()].join(" "), CLOCK_WORD);
  return table;
}

export interface AppLineCutter {
  /** Fills the columns from their first row on. */
  cut(cells: Column, count: number): void;
  /** See `bare-levels.ts`. */
  seekBareLevels(isSought: boolean): void;
  /** Puts the levels in a column in upper case. */
  spellLevels(column: Column, count: number): void;
}

export function appLineCutter(times: Column, levels: Column, messages: Column): AppLineCutter {
  const { lead, stamp, usual } = lineStarts();
  const words = allocateWordTable();
  const patterns = {
    lead: compilePattern(lead),
    stamp: compilePattern(stamp),
    usualStamp: allocateRanges(usual.ranges),
  };
  const lines = allocateStruct(AppLines, { ...patterns, words, hasBareLevels: 0, times, levels, messages });
  return {
    cut: (cells, count) => kernel.cutAppLines(lines, cells, count),
    seekBareLevels: (isSought) => writeField(AppLines, lines, "hasBareLevels", Number(isSought)),
    spellLevels: (column, count) => kernel.spellLevels(words, column, count),
  };
}
