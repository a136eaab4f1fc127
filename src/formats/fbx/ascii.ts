import { AssetError } from '../../core/errors.ts';
import { openMeshKernels } from '../../kernels/mesh.ts';
import {
  damagedFbx,
  FbxElement,
  type FbxFile,
  type FbxValue,
  type NumberList,
  truncatedFbx,
  type Values,
} from './element.ts';
import { spells, textAt } from './text.ts';

const MAX_ELEMENTS = 20_000_000;
/** Each element is four words: where its name starts, its colon, where its values end, and its next sibling. */
const RECORD_WORDS = 4;
/** Names and settings are short. This keeps a damaged file from being made into one huge string. */
const MAX_VALUES_BYTES = 2 ** 16;
const QUOTE = 0x22;

const TOKEN = /"([^"]*)"|;.*|[^\s,";]+/g;
const ESCAPES: Record<string, string> = { '&quot;': '"', '&cr;': '\r', '&lf;': '\n' };

function parseWord(word: string): FbxValue {
  const number = Number(word);
  if (Number.isNaN(number)) return word;
  return Math.abs(number) > Number.MAX_SAFE_INTEGER && /^-?\d{1,20}$/.test(word) ? BigInt(word) : number;
}

class AsciiElement extends FbxElement {
  constructor(
    readonly name: string,
    private readonly text: Buffer,
    private readonly table: Uint32Array,
    private readonly record: number,
  ) {
    super();
  }

  private valuesText(): Buffer {
    return this.text.subarray(this.table[this.record + 1] + 1, this.table[this.record + 2]);
  }

  value(position: number, encoding: BufferEncoding = 'utf8'): FbxValue | undefined {
    const start = this.table[this.record + 1] + 1;
    const text = this.text.toString(encoding, start, Math.min(this.table[this.record + 2], start + MAX_VALUES_BYTES));
    TOKEN.lastIndex = 0;
    for (let token = TOKEN.exec(text), index = 0; token; token = TOKEN.exec(text)) {
      if (token[0].startsWith(';') || index++ < position) continue;
      return token[1]?.replace(/&(quot|cr|lf);/g, (code) => ESCAPES[code]) ?? parseWord(token[0]);
    }
    return undefined;
  }

  values(first: number, encoding?: BufferEncoding): Values {
    return [0, 1, 2].map((step) => this.value(first + step, encoding));
  }

  numbers(): NumberList {
    // From version 7000 on, an array is written as `*count { a: ... }`.
    const list = this.child('a');
    const source = (list instanceof AsciiElement ? list : this).valuesText();
    if (!list && source.includes('*')) return new Float64Array(0);
    using arena = openMeshKernels(source.length * 5);
    const text = arena.allocate(Uint8Array, source.length + 1);
    text.set(source);
    text[source.length] = 0;
    const numbers = arena.allocate(Float64Array, Math.ceil(source.length / 2));
    return numbers.slice(0, arena.kernels.parseNumberList(text.byteOffset, source.length, numbers.byteOffset));
  }

  bytes(): Uint8Array {
    const text = this.valuesText();
    const pieces: Buffer[] = [];
    for (let open = text.indexOf(QUOTE); open >= 0; ) {
      const close = text.indexOf(QUOTE, open + 1);
      if (close < 0) break;
      pieces.push(Buffer.from(text.toString('latin1', open + 1, close), 'base64'));
      open = text.indexOf(QUOTE, close + 1);
    }
    return Buffer.concat(pieces);
  }

  child(wanted?: string, previous?: AsciiElement): FbxElement | undefined {
    const { text, table } = this;
    const end = table[this.record + 3] * RECORD_WORDS;
    const first = previous ? table[previous.record + 3] * RECORD_WORDS : this.record + RECORD_WORDS;
    for (let record = first; record < end; record = table[record + 3] * RECORD_WORDS) {
      if (wanted !== undefined && !spells(text, table[record], table[record + 1], wanted)) continue;
      return new AsciiElement(wanted ?? textAt(text, table[record], table[record + 1], 'latin1'), text, table, record);
    }
    return undefined;
  }
}

function indexElements(text: Buffer): Uint32Array {
  const capacity = Math.min(text.length + 1, MAX_ELEMENTS);
  using arena = openMeshKernels(text.length + capacity * RECORD_WORDS * 4);
  const start = arena.adopt(text).byteOffset;
  const table = arena.allocate(Uint32Array, capacity * RECORD_WORDS).fill(0, 0, RECORD_WORDS);
  const count = arena.kernels.indexFbxText(start, text.length, table.byteOffset, capacity);
  if (count === -1) throw truncatedFbx();
  if (count === -2) throw damagedFbx('it has a brace that belongs to nothing');
  if (count < 0) throw new AssetError('too-large', 'The FBX has over 20 million entries. Export it as binary.');
  return table.slice(0, count * RECORD_WORDS);
}

export function openAsciiFbx(text: Buffer): FbxFile {
  const root = new AsciiElement('', text, indexElements(text), 0);
  const stated = root.child('FBXHeaderExtension')?.textOf('FBXVersion');
  const inComment = /FBX (\d)\.(\d)/.exec(text.toString('latin1', 0, 64));
  return { version: Number(stated || (inComment ? `${inComment[1]}${inComment[2]}00` : 7400)), root };
}
