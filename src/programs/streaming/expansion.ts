// `${name}` in the value of a setting.
import { homedir, tmpdir } from "node:os";
import { UsageError } from "../../core/errors.ts";
import { MIB } from "../../core/units.ts";

/** It matches the innermost of nested references. */
const REFERENCE = /\$\{([^}$ ]+)\}/g;
/** `env.NAME`, perhaps with a default: after `-` for a variable that is not set, after `:-` for an empty one too. */
const VARIABLE = /^env\.(.+?)(?:(:?)-(.*))?$/;
/** Hadoop's limit. Only references that go in a circle reach it, or make a value this long. */
const MAX_DEPTH = 20;
const MAX_LENGTH = MIB;

/** The properties of Java that jobs use to name folders. */
const JAVA_PROPERTIES = new Map([
  ["user.home", homedir],
  ["user.dir", () => process.cwd()],
  ["java.io.tmpdir", tmpdir],
]);

type LookUp = (name: string) => string | undefined;

function valueOf(name: string, lookUp: LookUp): string | undefined {
  const [, variable, colon, fallback] = VARIABLE.exec(name) ?? [];
  if (!variable) return JAVA_PROPERTIES.get(name)?.() ?? lookUp(name);
  const value = Object.hasOwn(process.env, variable) ? process.env[variable] : undefined;
  return colon ? value || fallback : (value ?? fallback);
}

/** A reference stays as it is if nothing has that name, or if the value of that name refers to itself. */
export function expanded(setting: string, value: string, lookUp: LookUp): string {
  for (let depth = 0, text = value; depth <= MAX_DEPTH; depth++) {
    const next = text.replaceAll(REFERENCE, (reference, name) => {
      const found = valueOf(name, lookUp);
      return found === undefined || found.includes(reference) ? reference : found;
    });
    if (next === text) return text;
    if ((text = next).length > MAX_LENGTH) break;
  }
  throw new UsageError(`the references in ${setting}=${value} go in a circle, or over ${MAX_DEPTH} levels deep`);
}
