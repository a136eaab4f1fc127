// What a manifest picks up on its way through a web page, a chat or an old editor. Lines and columns stay as they were.

const FENCE = /^ *(?:```|~~~)[\w`~ ]*$/m;
/** The indent, a list's dashes and the gap after a key, where no kind of space can be part of a name. */
const LAYOUT = /^[\p{Zs}-]*(?:[\w.-]+:\p{Zs}+)?/gmu;
const ODD_SPACE = /(?! )\p{Zs}/gu;
const UNSEEN = /(?! )[\p{Zs}\u200B\u2060\uFEFF]/u;

/** What stands around a fenced block is the talk that it came with. */
function withoutFence(text: string): string {
  const pieces = text.split(FENCE);
  const inside = pieces.findIndex((piece, at) => at % 2 === 1 && /^["']?jobs["']?:/m.test(piece));
  return pieces.map((piece, at) => (inside < 0 || at === inside ? piece : piece.replace(/.+/g, ''))).join('');
}

export function asPlainYaml(text: string): string {
  const lines = text.replace(/\r\n?/g, '\n');
  const spaced = UNSEEN.test(lines) ? lines.replace(LAYOUT, (layout) => layout.replace(ODD_SPACE, ' ')) : lines;
  return withoutFence(spaced);
}

/** What to add to a mistake on a line that looks right but is not. */
export function unseenCause(line: string): string {
  const found = UNSEEN.exec(line);
  if (!found) return '';
  const code = found[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return ` Column ${found.index + 1} holds a non-breaking space or another invisible character (U+${code}). Retype it.`;
}
