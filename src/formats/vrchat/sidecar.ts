import { basename, dirname, join, parse } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { tableSource } from '../../data/splat/table.ts';
import { decodeHex } from '../../kernels/decode-hex.ts';
import { namedPath } from '../companion.ts';
import { JsonFields } from '../json-fields.ts';
import { parseDocument, splitDocuments } from '../unity-yaml/documents.ts';
import { hexOf } from '../unity-yaml/values.ts';
import type { BakedSource } from './baked-source.ts';
import { decodeSplats } from './decode.ts';
import type { Level, LevelShape, TextureName } from './layout.ts';
import type { Look, Platform } from './names.ts';

const VERSION = 1;
const TEXTURE_CLASS = 28;
const PACKAGE_DEPTH = 32;

/** A level, with the names of its textures' files. */
export type LevelEntry = Omit<LevelShape, 'antialiased'> &
  Partial<Record<TextureName, string>> & { antialiased?: true };

export interface PlatformEntry {
  platform: Platform;
  prefab: string;
  /** The finest first. */
  levels: LevelEntry[];
}

/** `unitypackage` names the file that holds the rest, if one does. */
export function sidecarText(platforms: PlatformEntry[], unitypackage?: string): string {
  return `${JSON.stringify({ vrchatSplats: VERSION, unitypackage, platforms }, null, 2)}\n`;
}

function readPixels(path: string, context: ReadContext): Buffer {
  const document = splitDocuments(context.read(path)).find(({ classId }) => classId === TEXTURE_CLASS);
  const pixels = document && decodeHex(hexOf(parseDocument(document)._typelessdata));
  if (pixels) return pixels;
  throw new AssetError('damaged', `${basename(path)} is not a texture saved as text. Build the vrchat output again.`);
}

export function readLevel(fields: JsonFields, locate: (name: string) => string, context: ReadContext): Level {
  const within = (key: string, least: number, most: number): number => {
    if (fields.count(key) < least || fields.count(key) > most) throw fields.wrong(key, `from ${least} to ${most}`);
    return fields.count(key);
  };
  const texture = (name: TextureName): Buffer => readPixels(locate(fields.fileName(name)), context);
  const look = fields.text('look', /^(gaussian|swatch)$/, 'gaussian or swatch') as Look;
  return {
    look,
    count: within('count', 1, 2 ** 24),
    shDegree: within('shDegree', 0, 3),
    antialiased: fields.has('antialiased'),
    groupSize: within('groupSize', 1, 8),
    axisCount: within('axisCount', 0, 128),
    splats: texture('splats'),
    tables: texture('tables'),
    ...(look === 'gaussian' && { orders: texture('orders') }),
  };
}

/** The finest level of the first platform that a `.vrchat.json` lists. */
export function readSidecar(path: string, context: ReadContext): BakedSource {
  const sidecar = JsonFields.parse(context.read(path), '.vrchat.json');
  if (sidecar.count('vrchatSplats') !== VERSION) {
    throw new AssetError('unsupported-version', 'A later vrkiln wrote this .vrchat.json. Update vrkiln to read it.');
  }
  function locate(name: string): string {
    if (!sidecar.has('unitypackage')) return namedPath(name, dirname(path), context);
    const archive = namedPath(sidecar.fileName('unitypackage'), dirname(path), context);
    return (
      context.findFiles(archive, { stem: parse(name).name, extensions: ['.asset'], depth: PACKAGE_DEPTH })[0] ??
      join(archive, name)
    );
  }
  const level = readLevel(sidecar.child('platforms').child('0').child('levels').child('0'), locate, context);
  const source = tableSource(decodeSplats(level), 'vrchat');
  return { ...source, baked: { level, open: source.open } };
}
