// Reads the XML files of `-conf`: a <configuration> with a <property> for each setting.
import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { DOMParser, type Element } from "@xmldom/xmldom";
import { explained, UsageError } from "../../core/errors.ts";
import type { Configuration } from "./configuration.ts";
import { localPath } from "./names.ts";

function rootOf(name: string): Element {
  const content = explained(UsageError, `can't read ${name}`, () => readFileSync(localPath(name)));
  if (!isUtf8(content)) throw new UsageError(`${name} is not UTF-8\nSave it in that encoding.`);
  let problem: string | undefined;
  // The parser would go on after lesser faults. It fetches no external entity.
  const parser = new DOMParser({
    onError(_level, message) {
      throw new Error((problem ??= message));
    },
  });
  try {
    return parser.parseFromString(new TextDecoder().decode(content), "text/xml").documentElement!;
  } catch (error) {
    throw new UsageError(`${name} is not well-formed XML: ${problem ?? (error as Error).message}`);
  }
}

/** It may be an element or an attribute. */
function partOf(property: Element, part: string): string | undefined {
  return property.getElementsByTagName(part)[0]?.textContent ?? property.getAttribute(part) ?? undefined;
}

/** A later file wins, except over a setting that an earlier one has marked as final. */
export function readConfFiles(names: string[], configuration: Configuration): void {
  for (const name of names) {
    const root = rootOf(name);
    if (root.tagName !== "configuration") throw new UsageError(`${name} needs <configuration>, not <${root.tagName}>`);
    if (root.getElementsByTagNameNS("*", "include").length > 0)
      throw new UsageError(`XInclude in ${name} is not supported\nGive each file with a -conf of its own.`);
    for (const property of root.getElementsByTagName("property")) {
      const [setting, value] = [partOf(property, "name")?.trim(), partOf(property, "value")];
      if (!setting) throw new UsageError(`${name}, line ${property.lineNumber}: the <property> has no <name>`);
      configuration.setFromFile(setting, value, partOf(property, "final")?.trim() === "true");
    }
  }
}
