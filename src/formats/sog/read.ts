import { basename, dirname } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { SplatSource } from '../../data/splat/source.ts';
import { type Input, isJsonObject } from '../format.ts';
import { JsonFields } from '../json-fields.ts';
import { readSogFolder, readStreamedSog } from './folder.ts';

/** People zip a SOG's folder, with the folders above it too. */
const DEPTH_IN_ZIP = 8;

function findMeta(path: string, markers: string[], context: ReadContext): string {
  const depth = context.typeOf(path) === 'folder' ? 0 : DEPTH_IN_ZIP;
  const jsons = context.findFiles(path, { extensions: ['.json'], depth });
  const [metas = []] = markers
    .map((name) => jsons.filter((file) => basename(file) === name))
    .filter(({ length }) => length > 0);
  if (metas.length === 1) return metas[0];
  const held = metas.length > 0 ? `${metas.length} SOG captures` : 'no meta.json, so it is no SOG';
  throw new AssetError('unknown-format', `It holds ${held}. Name a capture inside it.`);
}

/** A `.sog`, a SOG's folder, or one of the `markers` that describe it. */
export function readSog({ path, head }: Input, markers: string[], context: ReadContext): SplatSource {
  const metaPath = isJsonObject(head) ? path : findMeta(path, markers, context);
  const meta = JsonFields.parse(context.read(metaPath), 'JSON file');
  if (meta.has('means')) return readSogFolder(meta, dirname(metaPath), context);
  if (meta.has('lodLevels')) return readStreamedSog(meta, dirname(metaPath), context);
  throw new AssetError('unknown-format', 'It is JSON, but describes no splats. Name the capture itself.');
}
