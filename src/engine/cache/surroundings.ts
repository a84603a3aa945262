// What a job's code or an expression takes from around it, as far as its text shows.

/** They change what `Date` and `Intl` give, without being named. */
const LOCALE_VARIABLES = ["TZ", "LC_ALL", "LC_MESSAGES", "LANG"];
/** `new Date` reads it unless it has an argument. */
const CLOCK = /Date\s*\.\s*now\s*\(|new Date\b(?!\s*\(\s*[^\s)])|Temporal\s*\.\s*Now\b/;
/** A lone `_` is a common parameter, and a shell sets that variable for each command. */
const WORD = /\b(?!_\b)\w+/g;

export function readsClock(code: string): boolean {
  return CLOCK.test(code);
}

/** The environment variables that may change what the code does, with their values. Any word of it may name one. */
export function variablesOf(code: string): [name: string, value: string | undefined][] {
  const named = /\benv\b/.test(code) ? (code.match(WORD) ?? []) : [];
  return [...new Set([...LOCALE_VARIABLES, ...named])]
    .filter((name) => Object.hasOwn(process.env, name))
    .map((name) => [name, process.env[name]]);
}
