import type { InputFile } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';

export const TYPE_BYTES = {
  char: 1,
  uchar: 1,
  short: 2,
  ushort: 2,
  int: 4,
  uint: 4,
  float: 4,
  double: 8,
  half: 2,
} as const;
export type PlyType = keyof typeof TYPE_BYTES;

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;

export interface PlyProperty {
  name: string;
  type: PlyType;
  /** For a list, the type of its length. */
  lengthType?: PlyType;
}

export interface PlyElement {
  name: string;
  /** As claimed: not yet checked against the file's size. */
  count: number;
  properties: PlyProperty[];
}

export interface PlyHeader {
  encoding: (typeof ENCODINGS)[number];
  elements: PlyElement[];
  comments: string[];
  /** Where the first element's data begins. */
  dataOffset: number;
}

export const sizeOf = (properties: PlyProperty[]): number =>
  properties.reduce((sum, { type, lengthType }) => sum + TYPE_BYTES[lengthType ?? type], 0);

/** The bytes of each record, where all have the same. */
export function fixedSize({ encoding }: PlyHeader, { properties }: PlyElement): number | null {
  return encoding === 'ascii' || properties.some(({ lengthType }) => lengthType) ? null : sizeOf(properties);
}

const SIZED_NAMES = ['int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'float32', 'float64', 'float16'];
const TYPES = new Map(
  (Object.keys(TYPE_BYTES) as PlyType[]).flatMap((type, index): [string, PlyType][] => [
    [type, type],
    [SIZED_NAMES[index], type],
  ]),
);

const USUAL_HEADER_BYTES = 4096;
const MAX_HEADER_BYTES = 2 ** 20;
const MAGIC = /^(?:\xef\xbb\xbf)?ply[ \t]*(\r\n|\r|\n)/i;
const END = /[\r\n][ \t]{0,64}end_header[ \t]*(\r\n|\r|\n|$)/;

const textOf = (bytes: Uint8Array, most: number): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, Math.min(bytes.length, most)).toString('latin1');

const malformed = (cause: string): AssetError =>
  new AssetError('bad-header', `The PLY header ${cause}. Export the file again.`);

function typeNamed(name: string | undefined): PlyType {
  const type = TYPES.get(name ?? '');
  if (!type) throw malformed(`has the unknown property type "${name?.slice(0, 40)}"`);
  return type;
}

function parseProperty(words: string[]): PlyProperty {
  if (words[0] !== 'list') return { name: words.slice(1).join(' '), type: typeNamed(words[0]) };
  return { name: words.slice(3).join(' '), type: typeNamed(words[2]), lengthType: typeNamed(words[1]) };
}

/** Parses the header at the start of `bytes`, which need not hold the data too. */
export function parsePlyHeader(bytes: Uint8Array): PlyHeader {
  const text = textOf(bytes, MAX_HEADER_BYTES);
  const magic = MAGIC.exec(text);
  if (!magic) throw malformed('does not begin with "ply"');
  const end = END.exec(text);
  if (!end && bytes.length >= MAX_HEADER_BYTES) throw malformed('does not end within 1 MB');
  if (!end) throw new AssetError('truncated', 'The file ends inside its PLY header. Copy or export it again.');

  let encoding: PlyHeader['encoding'] | undefined;
  const elements: PlyElement[] = [];
  const comments: string[] = [];
  for (const line of text.slice(0, end.index).split(/[\r\n]+/)) {
    const [keyword, ...words] = line.trim().split(/\s+/);
    if (keyword === 'format') encoding = ENCODINGS.find((known) => known === words[0]);
    else if (keyword === 'comment') comments.push(words.join(' '));
    else if (keyword === 'element') {
      if (!/^\d{1,15}$/.test(words[1] ?? '')) throw malformed('has an element with no valid count');
      elements.push({ name: words[0], count: Number(words[1]), properties: [] });
    } else if (keyword === 'property') {
      const element = elements.at(-1);
      if (!element) throw malformed('has a property outside any element');
      element.properties.push(parseProperty(words));
    }
  }
  if (!encoding) throw malformed('names no known format');

  // Where lines end in a bare CR, a line feed after the last one is already data.
  const dataLineFeed = magic[1] === '\r' && end[1] === '\r\n' ? 1 : 0;
  return { encoding, elements, comments, dataOffset: end.index + end[0].length - dataLineFeed };
}

/** Whether the header's last line, with all of its line end, lies in this first piece of a file. */
function endsWithin(text: string): boolean {
  const end = END.exec(text);
  return end !== null && end.index + end[0].length < text.length;
}

export function readPlyHeader(file: InputFile): PlyHeader {
  const readStart = (most: number): Buffer => {
    const bytes = Buffer.allocUnsafe(Math.min(file.size, most));
    file.readSync(bytes, 0);
    return bytes;
  };
  const usual = readStart(USUAL_HEADER_BYTES);
  return parsePlyHeader(endsWithin(usual.toString('latin1')) ? usual : readStart(MAX_HEADER_BYTES));
}
