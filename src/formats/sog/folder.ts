import { dirname, join } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { type SplatSource, withoutHarmonics } from '../../data/splat/source.ts';
import { readCompanion } from '../companion.ts';
import { JsonFields } from '../json-fields.ts';
import { joinSources } from '../splat-rows/blocks.ts';
import { decodeSog } from './decode.ts';

const PIECE_PATH = /^\w+\/meta\.json$/;
/** A piece's folder is named for its level of detail and its number. Level 0 is the finest. */
const FINEST = '0_';

/** A file that a `meta.json` in `folder` names. */
function readNamed(name: string, folder: string, context: ReadContext): Buffer {
  const bytes = readCompanion([name], join(folder, 'meta.json'), context);
  if (!bytes) throw new AssetError('missing-file', `Its ${name} is missing. Copy the whole SOG again.`);
  return bytes;
}

/** The SOG that a `meta.json` in `folder` describes. */
export const readSogFolder = (meta: JsonFields, folder: string, context: ReadContext): SplatSource =>
  decodeSog(meta, (name) => readNamed(name, folder, context));

/** A streamed SOG, from its `lod-meta.json`: every piece of the finest level, and the distant surroundings. */
export function readStreamedSog(index: JsonFields, folder: string, context: ReadContext): SplatSource {
  const pathIn = (fields: JsonFields, key: string): string =>
    fields.text(key, PIECE_PATH, "the path of a piece's meta.json");
  const listed = index.children('filenames').map((_, at) => pathIn(index.child('filenames'), String(at)));
  const paths = new Set(listed.filter((path) => path.startsWith(FINEST)));
  if (paths.size === 0) throw index.wrong('filenames', 'a list with a piece of level 0');
  if (index.has('environment')) paths.add(pathIn(index, 'environment'));
  const pieces = [...paths].map((name) =>
    readSogFolder(JsonFields.parse(readNamed(name, folder, context), name), dirname(join(folder, name)), context),
  );
  return { ...joinSources('sog', pieces), lighter: joinSources('sog', pieces.map(withoutHarmonics)) };
}
