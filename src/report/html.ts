/** Text that is HTML already. Anything else that goes into `html` is escaped. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Content = Markup | string | number | Content[];

const CONTROL_PICTURES = 0x2400;

/** Control characters, which HTML would hide, become their pictures (␛). */
function escapeText(text: string): string {
  return (
    text
      .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`)
      // oxlint-disable-next-line no-control-regex
      .replace(/[\0-\x08\x0b-\x1f]/g, (control) => String.fromCharCode(CONTROL_PICTURES + control.charCodeAt(0)))
  );
}

function toSource(content: Content): string {
  if (Array.isArray(content)) return content.map(toSource).join("");
  return content instanceof Markup ? content.source : escapeText(String(content));
}

export function html(literals: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(String.raw({ raw: literals }, ...contents.map(toSource)));
}
