// What format detection takes for a line of each format that has a message. It is stricter than reading: a stamp that
// is a whole cell of a table is no sign of a log.

const join = (...parts: RegExp[]) => new RegExp(parts.map(({ source }) => `(?:${source})`).join(""));
const either = (...parts: RegExp[]) => new RegExp(parts.map(({ source }) => source).join("|"));

const LEVEL =
  /TRACE|DEBUG|INFO|NOTICE|SUCCESS|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL|[Tt]race|[Dd]ebug|[Ii]nfo|[Ww]arn|[Ee]rror/;
const SYSLOG_STAMP =
  /[A-Z][a-z]{2} [ \d]?\d (?:\d{4} )?\d\d:\d\d:\d\d(?:\.\d+)?|\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)/;

export const CRI_LINE = /^\d{4}-\d\d-\d\dT[\d:.Z+-]+ std(?:out|err) [FP](?: |$)/;
/** Text without a line break is a piece only if it is long. Such a one may be cut off before its `stream`. */
export const DOCKER_LINE =
  /^\{"log":"(?:(?:.*\\n|.{4096,})","stream":"std(?:out|err)",.*"time":"[^"]*"\}\s*$|[^]{4096}[^]*[^}]$)/;
export const COMPOSE_LINE = /^[A-Za-z][\w.-]*(?:[-_]\d+ +\|(?: |$)| {2,}\| (?![^|]*\|)\s*\S+\s+\S)/;

export const SYSLOG_LINE = either(
  /^<\d{1,3}>(?:1 |[A-Z][a-z]{2} |\d{4}-)|^-- (?:Boot|Logs begin|Journal begins) /,
  join(
    /^/,
    SYSLOG_STAMP,
    / (?![A-Z]{3,11}:? |(?:debug|info|warn|warning|error) |\S+ (?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL): )(?:[\w.:-]*\w +(?:[^\s:[]+:(?: |$)|[^:[]{1,40}\[\d+\][: ]|last message)|[^\s:[]+\[\d+\]:)/,
  ),
  join(/^/, SYSLOG_STAMP, / [\w.-]+ [^\s:[]+\[\d+\]: /),
);

const LEAD =
  /(?:\[(?:[DIWEC] |[^\] ]+\] \[?)?|[IWEF]|[A-Z], \[|\d+:[MSCX] |[ []?[A-Z]{4,8}[ \]:]*(?:\[\D.*?\] +)?\[?)?/;
const DATE =
  /(?:(?:(?:[A-Z][a-z]{2} ){1,2} ?\d\d?(?:,? \d{4})?|(?:[A-Z][a-z]{2}, )?\d\d[-/ ][A-Z][a-z]{2}(?:[-/ ]\d{4})?|\d{1,4}(?:[-/.]\d{1,4}){1,2}|\d{4,8})(?: - |, | {1,2}|[T_:-]))?/;
const CLOCK = /(?:\d\d?:\d\d:\d\d|\d{6} \d{6})(?:[.:]\d+|,\d{3,9})?(?:Z| ?[+-]\d\d:?(?:\d\d)?)?/;
const AFTER_STAMP = either(
  /\]/,
  join(/ ?[\t|] ?/, LEVEL, /\b/),
  join(/, /, LEVEL, / {2}/),
  join(/(?::[\w.]*)*:/, LEVEL, /:/),
  / \| \d{3} \| +[\d.]+[nµm]?s \|/,
  /:? +(?![ +-]*\d+(?::\d\d)? *[,;|\t]|(?:[A-Z]{2}|[A-Z]{1,3}T|UTC)? *(?:[,;|\t]|$))/,
);
const UNSTAMPED = either(
  join(/^/, LEVEL, /:(?: {2}|[\w.-]+:)/),
  join(/^(?:\d+ )?\[[^\]]+\] /, LEVEL, / /),
  /^(?:\[(?:INFO|WARNING|WARN|ERROR|DEBUG)\]|[A-Z]{4}\[\d{4}\]) /,
  /^(?:info|warn|fail|crit|dbug|trce): [^ []+\[\d+\]/,
);

export const APP_LINE = either(join(/^/, LEAD, DATE, CLOCK, AFTER_STAMP), UNSTAMPED);
