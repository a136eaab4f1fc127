import { AssetError } from '../../core/errors.ts';
import type { UnityMap, UnityValue } from './values.ts';

const MAX_DEPTH = 200;
const REFERENCE = '{fileID: ';
const OVERRIDE =
  /target: (\{fileID: [^{}'"]*\})\r?\n( +)propertyPath: (\w[\w.[\]]*)\r?\n\2value: ([\w.+-]*)\r?\n\2objectReference: (\{fileID: [^{}'"]*\})\r?\n(?! *[#\r\n]|\2)/y;
const MOST_REFERENCES = 256;
const SHORT_TEXT = 2 ** 16;

const references = new Map<string, UnityValue>();
const END = -1;
const [NEWLINE, RETURN, SPACE, DOUBLE_QUOTE, HASH, QUOTE, COMMA, DASH, COLON] = codesOf('\n\r "#\',-:');
const [OPEN_LIST, BACKSLASH, CLOSE_LIST, OPEN_MAP, CLOSE_MAP] = codesOf('[\\]{}');

/** Starts a scalar that stands for `lifted[N]`. YAML text cannot hold this character. */
export const LIFTED = '\0';

const ESCAPES: Record<string, string> = { 0: '\0', a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };
const ESCAPE_OR_BREAK = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|\r?\n *|.)|(?<! ) *\r?\n\s*/g;
const BREAK = /(?<! ) *\r?\n\s*/g;

function codesOf(characters: string): number[] {
  return [...characters].map((character) => character.charCodeAt(0));
}

/** One line break in a scalar is a space, and each further one a newline. */
function fold(gap: string): string {
  return '\n'.repeat(gap.split('\n').length - 2) || ' ';
}

function unescapeOrFold(match: string): string {
  if (match[0] !== '\\') return fold(match);
  if (match.includes('\n')) return '';
  if (match.length === 2) return ESCAPES[match[1]] ?? match[1];
  return String.fromCodePoint(Math.min(Number.parseInt(match.slice(2), 16), 0x10ffff));
}

/**
 * Reads the YAML that Unity writes: block and flow collections and the three kinds of inline scalar.
 * General parsers reject some of it (a closing quote in column 0, repeated keys) and are many times
 * slower. Unity has no anchors or aliases, so `&` and `*` are plain text.
 */
export class YamlParser {
  private position = 0;
  /** The column of the current line's first character, or `END`. */
  private indent = 0;
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly lifted: Buffer[],
  ) {}

  parse(): UnityMap {
    this.startLine();
    const map = this.indent === END ? {} : this.blockMap(this.indent);
    if (this.indent !== END) this.fail('a line is indented wrongly');
    return map;
  }

  private fail(cause: string): never {
    const line = this.text.slice(this.position, Math.min(this.lineEnd(), this.position + 60)).trim();
    const reason = /^(<{7}|={7}|>{7})/.test(line) ? 'it holds an unresolved merge conflict' : cause;
    throw new AssetError(
      'bad-unity-yaml',
      `The Unity file is damaged: ${reason}, at ${JSON.stringify(line)}. Restore it or save it again from Unity.`,
    );
  }

  private peek(ahead = 0): number {
    const at = this.position + ahead;
    return at < this.text.length ? this.text.charCodeAt(at) : END;
  }

  private lineEnd(): number {
    const end = this.text.indexOf('\n', this.position);
    return end < 0 ? this.text.length : end;
  }

  private skipSpaces(): number {
    let code = this.peek();
    for (; code === SPACE || code === RETURN; code = this.peek()) this.position++;
    return code;
  }

  /** From the start of a line, goes to the next character that is neither blank nor a comment. */
  private startLine(): void {
    for (;;) {
      const start = this.position;
      const code = this.skipSpaces();
      if (code !== NEWLINE && code !== HASH) {
        this.indent = code === END ? END : this.position - start;
        return;
      }
      this.position = this.lineEnd() + 1;
    }
  }

  private nextLine(): void {
    this.position = this.lineEnd() + 1;
    this.startLine();
  }

  private atDash(): boolean {
    return this.peek() === DASH && this.peek(1) <= SPACE;
  }

  /** Where the colon of a plain key on this line is, or -1. */
  private plainKeyEnd(): number {
    const first = this.peek();
    if (first === OPEN_MAP || first === OPEN_LIST || first === QUOTE || first === DOUBLE_QUOTE) return -1;
    for (let ahead = 0, code = first; code !== NEWLINE && code !== END; code = this.peek(++ahead)) {
      if (code === COLON && this.peek(ahead + 1) <= SPACE) return this.position + ahead;
    }
    return -1;
  }

  private descend(): void {
    if (++this.depth > MAX_DEPTH) this.fail(`it nests more than ${MAX_DEPTH} levels deep`);
  }

  private blockKey(): string {
    const end = this.plainKeyEnd();
    if (end >= 0) {
      const key = this.text.slice(this.position, end);
      this.position = end + 1;
      return key;
    }
    const key = this.peek() === QUOTE || this.peek() === DOUBLE_QUOTE ? this.quoted() : '';
    if (this.peek() !== COLON) this.fail('a line has no key');
    this.position++;
    return key;
  }

  private blockMap(indent: number): UnityMap {
    this.descend();
    const map: UnityMap = {};
    do {
      const key = this.blockKey();
      const value = this.blockValue(indent, true);
      // Up to Unity 5.3 a C++ map repeats this key, once for each pair.
      if (key === 'data' && Array.isArray(map.data)) map.data.push(value);
      else if (key === 'data' && map.data !== undefined) map.data = [map.data, value];
      else if (key !== '__proto__') map[key] = value;
    } while (this.indent === indent && !this.atDash());
    this.depth--;
    return map;
  }

  private blockList(indent: number): UnityValue[] {
    this.descend();
    const list: UnityValue[] = [];
    do {
      const dash = this.position++;
      this.skipSpaces();
      const column = indent + this.position - dash;
      list.push(this.override(column) ?? this.blockCollection(column) ?? this.blockValue(indent, false));
    } while (this.indent === indent && this.atDash());
    this.depth--;
    return list;
  }

  /** A prefab's override in its plainest form, at one stroke: they are most of a large scene. */
  private override(column: number): UnityMap | null {
    OVERRIDE.lastIndex = this.position;
    const match = OVERRIDE.exec(this.text);
    if (match?.[2].length !== column) return null;
    const [whole, target, , propertyPath, value, object] = match;
    const end = this.position + whole.length;
    const fields = { target: this.referenceAt(target), propertyPath, value, objectReference: this.referenceAt(object) };
    this.position = end;
    this.startLine();
    return fields;
  }

  private referenceAt(text: string): UnityValue {
    const known = references.get(text);
    if (known) return known;
    this.position = this.text.indexOf(text, this.position);
    return this.reference();
  }

  private blockCollection(column: number): UnityValue | null {
    if (this.atDash()) return this.blockList(column);
    return this.plainKeyEnd() >= 0 ? this.blockMap(column) : null;
  }

  private blockValue(parentIndent: number, afterKey: boolean): UnityValue {
    let code = this.skipSpaces();
    if (code === NEWLINE || code === END) {
      this.nextLine();
      if (afterKey && this.indent === parentIndent && this.atDash()) return this.blockList(parentIndent);
      if (this.indent <= parentIndent) return '';
      code = this.peek();
      const isFlow = code === OPEN_MAP || code === OPEN_LIST;
      if (!isFlow) return this.atDash() ? this.blockList(this.indent) : this.blockMap(this.indent);
    }
    if (code === OPEN_MAP || code === OPEN_LIST || code === QUOTE || code === DOUBLE_QUOTE) {
      const value = this.text.startsWith(REFERENCE, this.position) ? this.reference() : this.flowValue();
      this.nextLine();
      return value;
    }
    const start = this.position;
    const firstEnd = this.lineEnd();
    let end = firstEnd;
    for (this.nextLine(); this.indent > parentIndent; this.nextLine()) end = this.lineEnd();
    const scalar = this.text.slice(start, end).trimEnd();
    if (code === 0) return this.lifted[Number(scalar.slice(1))] ?? '';
    return end === firstEnd ? scalar : scalar.replace(BREAK, fold);
  }

  /** A prefab's instances repeat the same few references, which would be most of a large scene's memory. */
  private reference(): UnityValue {
    const start = this.position;
    const text = this.text.slice(start, this.text.indexOf('}', start) + 1);
    const known = references.get(text);
    if (known) {
      this.position += text.length;
      return known;
    }
    const value = this.flowValue();
    if (references.size >= MOST_REFERENCES) references.clear();
    // A slice of a long text would keep all of it alive.
    if (this.position === start + text.length && this.text.length < SHORT_TEXT) references.set(text, value);
    return value;
  }

  private skipBlanks(): number {
    let code = this.peek();
    for (; code <= SPACE; code = this.peek()) {
      if (code === END) this.fail('it ends inside brackets');
      this.position++;
    }
    return code;
  }

  private flowValue(): UnityValue {
    const code = this.skipBlanks();
    if (code !== OPEN_MAP && code !== OPEN_LIST) return this.flowScalar(COMMA);
    this.descend();
    this.position++;
    const value = code === OPEN_MAP ? this.flowMap() : this.flowList();
    this.depth--;
    return value;
  }

  private flowMap(): UnityMap {
    const map: UnityMap = {};
    while (!this.closes(CLOSE_MAP)) {
      const key = this.flowScalar(COLON);
      if (this.peek() !== COLON) this.fail('a value in braces has no key');
      this.position++;
      const value = this.flowValue();
      if (key !== '__proto__') map[key] = value;
    }
    return map;
  }

  private flowList(): UnityValue[] {
    const list: UnityValue[] = [];
    while (!this.closes(CLOSE_LIST)) {
      if (this.peek() === CLOSE_MAP) this.fail('its brackets do not match');
      list.push(this.flowValue());
    }
    return list;
  }

  /** Steps over a comma, and then over `closer` if that is next. */
  private closes(closer: number): boolean {
    if (this.skipBlanks() === COMMA) this.position++;
    if (this.skipBlanks() !== closer) return false;
    this.position++;
    return true;
  }

  private flowScalar(stop: number): string {
    const start = this.position;
    let code = this.peek();
    if (code === QUOTE || code === DOUBLE_QUOTE) return this.quoted();
    while (code !== stop && code !== COMMA && code !== CLOSE_MAP && code !== CLOSE_LIST && code !== END) {
      this.position++;
      code = this.peek();
    }
    return this.text.slice(start, this.position).trimEnd();
  }

  private quoted(): string {
    const quote = this.peek();
    let length = 1;
    for (let code = this.peek(1); ; code = this.peek(length)) {
      if (code === END) this.fail('a quotation is never closed');
      const escapes = quote === QUOTE ? code === QUOTE && this.peek(length + 1) === QUOTE : code === BACKSLASH;
      if (code === quote && !escapes) break;
      length += escapes ? 2 : 1;
    }
    const inside = this.text.slice(this.position + 1, this.position + length);
    this.position += length + 1;
    if (quote === QUOTE) return inside.replace(BREAK, fold).replaceAll("''", "'");
    return inside.replace(ESCAPE_OR_BREAK, unescapeOrFold);
  }
}
