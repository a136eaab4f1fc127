import { dirname, join } from 'node:path';
import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import { refusePlaceholder } from '../core/placeholder.ts';
import type { SplatSource } from '../data/splat/source.ts';
import { JsonFields } from '../formats/json-fields.ts';
import { readPly } from '../formats/ply/decode.ts';
import { isPly } from '../formats/ply/header.ts';
import { isDotSplat, isGlb, isJson, isKsplat, isSpz, isZip } from './splat-signatures.ts';

const HEAD_BYTES = 4096;

type Read = (path: string, context: ReadContext) => Promise<SplatSource>;

const unknown = (cause: string): AssetError =>
  new AssetError('unknown-format', `${cause}. Export a Gaussian splat PLY, SPZ, SOG, .splat, .ksplat or GLB.`);

const readGltf: Read = async (path, context) =>
  (await import('../formats/gltf-splats/decode.ts')).readGltfSplats(path, context);

/** A SOG's `meta.json` or `lod-meta.json`, a `.slapsplat.json` or a `.gltf`. */
async function readJson(path: string, context: ReadContext): Promise<SplatSource> {
  const json = JsonFields.parse(context.read(path), 'JSON file');
  const folder = dirname(path);
  if (json.has('means')) return (await import('../formats/sog/folder.ts')).readSogFolder(json, folder, context);
  if (json.has('lodLevels')) return (await import('../formats/sog/folder.ts')).readStreamedSog(json, folder, context);
  if (json.has('parts')) return (await import('../formats/slapsplat/decode.ts')).readSlapsplat(json, folder, context);
  if (json.has('meshes')) return readGltf(path, context);
  throw unknown('It is JSON, but describes no splats');
}

/** The first match reads the file, so formats with no signature come last. Each is loaded when it is needed. */
const READERS: [matches: (head: Buffer) => boolean, read: Read][] = [
  [isPly, readPly],
  [isSpz, async (path, context) => (await import('../formats/spz/decode.ts')).decodeSpz(context.read(path))],
  [isZip, async (path, context) => (await import('../formats/sog/zipped.ts')).decodeZippedSog(context.read(path))],
  [isGlb, readGltf],
  [isJson, readJson],
  [
    (head) => head.toString('utf8', 0, 16).includes('%YAML'),
    async (path, context) => (await import('../formats/slapsplat/decode.ts')).readSlapsplatImage(path, context),
  ],
  [isKsplat, async (path, context) => (await import('../formats/ksplat/decode.ts')).readKsplat(context.open(path))],
  [isDotSplat, async (path, context) => (await import('../formats/dot-splat/codec.ts')).readDotSplat(path, context)],
];

/** Opens a capture of any format, told from its content. A folder is a SOG. */
export async function readSplats(path: string, context: ReadContext): Promise<SplatSource> {
  if (context.typeOf(path) === 'folder') {
    const meta = ['meta.json', 'lod-meta.json']
      .map((name) => join(path, name))
      .find((file) => context.typeOf(file) === 'file');
    if (!meta) throw unknown('It is a folder with no meta.json, so it is no SOG');
    return readJson(meta, context);
  }
  const file = context.open(path);
  const head = Buffer.alloc(Math.min(file.size, HEAD_BYTES));
  file.readSync(head, 0);
  refusePlaceholder(head);
  const [, read] = READERS.find(([matches]) => matches(head)) ?? [];
  if (!read) throw unknown('It is in no known splat format');
  return read(path, context);
}
