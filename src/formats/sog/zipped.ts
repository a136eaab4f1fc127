import { AssetError } from '../../core/errors.ts';
import type { SplatSource } from '../../data/splat/source.ts';
import { JsonFields } from '../json-fields.ts';
import { MAX_UNPACKED_BYTES } from '../splat-rows/blocks.ts';
import { readZip } from '../zip.ts';
import { decodeSog } from './decode.ts';

const META = /(^|[/\\])meta\.json$/;

/** A `.sog`, or a SOG's folder that someone zipped. */
export function decodeZippedSog(bytes: Buffer): SplatSource {
  const files = readZip(bytes, (path) => META.test(path) || /\.webp$/i.test(path), MAX_UNPACKED_BYTES);
  const metas = [...files].filter(([path]) => META.test(path));
  if (metas.length !== 1) {
    const held = metas.length > 0 ? `${metas.length} SOG captures` : 'no meta.json, so it is no SOG';
    throw new AssetError('unknown-format', `The zip holds ${held}. Unpack it, and name the capture inside.`);
  }
  const [[metaPath, metaBytes]] = metas;
  return decodeSog(JsonFields.parse(metaBytes, "SOG's meta.json"), (name) => {
    const image = files.get(metaPath.slice(0, -'meta.json'.length) + name);
    if (!image) throw new AssetError('missing-file', `The SOG lacks ${name}. Export it again.`);
    return Buffer.from(image.buffer, image.byteOffset, image.length);
  });
}
