// What the kernel `maskValues` does, in plain terms. One character is one byte.
const MAX_SHAPED_BYTES = 2048;
const WORD = /(?:[\w$%+\-/\\@]|\.(?=[\w$%+\-/\\@]))+/g;

export function shapeOf(text: string): string {
  const [first] = text.split("\n");
  const line = first.length > MAX_SHAPED_BYTES ? `${first.slice(0, MAX_SHAPED_BYTES)} 0` : first;
  return line.replaceAll(WORD, (word, at: number) => {
    const isValue = /\d|[./\\@].*[./\\@]|^[/\\@]./.test(word);
    const isKey = /^[a-z]/i.test(word) && /^=[\w$%+\-/\\@]/.test(line.slice(at + word.length));
    return isValue && !isKey && !/(?:xception|Error)$/.test(word) ? "<*>" : word;
  });
}
