import { cached } from '../../core/cached.ts';
import { AssetError, messageOf } from '../../core/errors.ts';
import { isRecord } from '../../core/is-record.ts';
import { rgbOf } from '../../core/srgb.ts';
import { withoutFlatGradient } from '../../data/trail/color.ts';
import {
  badStroke,
  checkPointCount,
  type Drawing,
  pointCount,
  type Rgb,
  type Stroke,
} from '../../data/trail/drawing.ts';
import { liftPositions } from './lifted-json.ts';

const DEFAULT_WIDTH = 0.005;
const WHITE = ['FFFFFF'];
const HEX_COLOR = /^#?[0-9a-f]{6}$/i;
const MAX_GRADIENT_KEYS = 256;

type Fields = Record<string, unknown>;

function quoted(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 40));
  if (Array.isArray(value)) return 'a list';
  return isRecord(value) ? 'an object' : String(value);
}

/** Says what is wrong with positions that the kernel would not take. */
function positionsFault(positions: unknown): string {
  if (!Array.isArray(positions)) return 'has no "positions" list';
  const at = positions.findIndex((value) => typeof value !== 'number' || !Number.isFinite(Math.fround(value)));
  return `has ${quoted(positions[at])} as value ${at + 1} of its "positions", a flat list of finite numbers x, y, z, x, ...`;
}

/** `fallback` is the drawing's own width, which the web editor may set, or the exporter's default. */
function widthOf(stroke: Fields, index: number, fallback: number): number {
  for (const key of ['width', 'thickness']) {
    const width = stroke[key] ?? 0;
    if (typeof width !== 'number')
      throw badStroke(index, `has ${quoted(width)} as its "${key}", not a number of metres`);
    if (width > 0) return width;
  }
  return fallback;
}

function colorsOf({ color }: Fields, index: number, known: Map<string, Rgb[]>): Rgb[] {
  const value = isRecord(color) ? color.value : (color ?? WHITE);
  const listed: unknown[] = Array.isArray(value) ? value : [value];
  const hexes = isRecord(color) && color.type === 'const' ? listed.slice(0, 1) : listed;
  if (value === undefined || hexes.length === 0) throw badStroke(index, 'has a "color" with no "value"');
  if (hexes.length > MAX_GRADIENT_KEYS) throw badStroke(index, `has more than ${MAX_GRADIENT_KEYS} colours`);
  for (const hex of hexes) {
    if (typeof hex !== 'string' || !HEX_COLOR.test(hex))
      throw badStroke(index, `has ${quoted(hex)} as a colour, not "RRGGBB"`);
  }
  return cached(known, hexes.join(), () => withoutFlatGradient((hexes as string[]).map(rgbOf)));
}

function strokesOf(document: unknown, lists: Float32Array[]): Stroke[] {
  const entries = isRecord(document) ? document.exportedData : document;
  if (!Array.isArray(entries)) {
    throw new AssetError(
      'unknown-format',
      'It is JSON with no "exportedData" list of strokes. Export it with QvPen Exporter.',
    );
  }
  checkPointCount(entries.length);
  const sharedWidth = isRecord(document) && typeof document.width === 'number' ? document.width : 0;
  const knownColors = new Map<string, Rgb[]>();
  const strokes = entries.map((entry, index): Stroke => {
    if (!isRecord(entry)) throw badStroke(index, `is ${quoted(entry)}, not an object with "positions"`);
    const positions = typeof entry.$positions === 'number' ? lists[entry.$positions] : undefined;
    if (!positions) throw badStroke(index, positionsFault(entry.positions));
    if (positions.length % 3 !== 0) {
      throw badStroke(index, `has ${positions.length} numbers in its "positions", which is not three for each point`);
    }
    const width = widthOf(entry, index, sharedWidth > 0 ? sharedWidth : DEFAULT_WIDTH);
    return { positions, width, colors: colorsOf(entry, index, knownColors) };
  });
  checkPointCount(pointCount(strokes));
  return strokes;
}

/** Why some text is not JSON, or null if it is. */
export function jsonFault(bytes: Uint8Array): string | null {
  try {
    JSON.parse(new TextDecoder().decode(bytes));
    return null;
  } catch (error) {
    return messageOf(error).replace(/[\s\p{Cc}]+/gu, ' ');
  }
}

/** QvPen Exporter's JSON: `{ "exportedData": [stroke, ...] }`, or the list alone. */
export function decodeQvPenJson(data: Uint8Array): Drawing {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  if (!bytes.includes('"positions"') && bytes.includes('"brushes"') && bytes.includes('"strokes"')) {
    throw new AssetError(
      'open-brush-json',
      "It is an Open Brush JSON export, which holds triangles, not strokes. Use the sketch's .tilt file.",
    );
  }
  const { text, lists } = liftPositions(bytes);
  let document: unknown;
  try {
    // Python writes NaN and Infinity bare. As text they get as far as the message that names their stroke.
    document = JSON.parse(text.trimStart().replace(/([[,:]\s*)(-?Infinity|NaN)(?=\s*[,\]}])/g, '$1"$2"'));
  } catch {
    throw new AssetError(
      'bad-json',
      `It is not valid UTF-8 JSON (${jsonFault(bytes)}). Correct it, or export it again.`,
    );
  }
  return { format: 'qvpen-json', strokes: strokesOf(document, lists) };
}
