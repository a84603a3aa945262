// Tells JSON whose records are not lines from JSON lines and other text.

/** The head may end inside a string. */
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)/g;
/** A log line may begin with a bracket too, so only these openings count under any name. */
const ARRAY = /^\[\s*(?:\{\s*["}]|\]\s*(?:$|\[\s*[{\]]))|^\[[ \t]*[\r\n]\s*["[\d-]/;
const ARRAY_OF_ANYTHING = /^\[\s*(?:$|["[\]]|(?:-?\d[\d.eE+-]*|true|false|null)\s*[,\]])/;
const JSON_NAME = /\.json(?:$|[.-])/i;
/** It is no JSON, but it is meant to be, and the reader's message says what is wrong. */
const COMMENT_OR_FENCE = /^(?:\/\/|```).*\s+[[{]/;
/** A first line that fills the head is more likely a whole document than one of many lines. */
const LONG_LINE_LENGTH = 20_000;
/** A second line that goes on with the document of the first. */
const MEMBER_OR_END = /^\s*(?:"[^"]*"\s*:|[,}\]])/;

/** Whether an input with this name and these first characters has the format json. */
export function looksLikeJsonDocuments(name: string, head: string): boolean {
  const text = head.trimStart();
  const isNamedJson = JSON_NAME.test(name);
  if (ARRAY.test(text) || (isNamedJson && (ARRAY_OF_ANYTHING.test(text) || COMMENT_OR_FENCE.test(text)))) return true;
  if (!/^\{\s*"/.test(text)) return false;
  const [first, second = ""] = text.split(/[\r\n]+/, 2);
  const outsideStrings = first.replace(STRING, "0").trimEnd();
  if (/\}\s*\{/.test(outsideStrings)) return true;
  if (second === "") return isNamedJson && first.length > LONG_LINE_LENGTH;
  return /(?:\[|\},)$/.test(outsideStrings) || MEMBER_OR_END.test(second);
}
