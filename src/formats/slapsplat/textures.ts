import { basename } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { decodeHex } from '../../kernels/decode-hex.ts';
import { cutShort } from '../splat-rows/blocks.ts';
import { parseDocument, splitDocuments } from '../unity-yaml/documents.ts';
import { hexOf, numberOf } from '../unity-yaml/values.ts';

const TEXTURE_CLASS = 28;
export const IMAGE = { format: 20, pixelBytes: 16, name: 'image' };
export const HARMONICS = { format: 3, pixelBytes: 3, name: 'harmonics' };
export const BRUSH = { format: 4, pixelBytes: 4, name: 'brush' };

export interface Texture {
  width: number;
  data: Buffer;
}

export function readTexture(path: string, kind: typeof IMAGE, context: ReadContext): Texture {
  const document = splitDocuments(context.read(path)).find(({ classId }) => classId === TEXTURE_CLASS);
  const fields = document ? parseDocument(document) : {};
  const width = numberOf(fields.m_Width);
  if (numberOf(fields.m_TextureFormat) !== kind.format || !Number.isInteger(width) || width < 1) {
    const remedy = 'Name the .slapsplat.json or the .image.asset.';
    throw new AssetError('not-slapsplat', `${basename(path)} is not a slapsplat ${kind.name} texture. ${remedy}`);
  }
  const data = decodeHex(hexOf(fields._typelessdata));
  if (data?.length !== width * numberOf(fields.m_Height) * kind.pixelBytes)
    throw cutShort(`${basename(path)} lacks pixels`);
  return { width, data };
}

/** How many splats an image holds. Its last row of pixels is filled up with zeros. */
export const splatsIn = ({ data }: Texture): number =>
  Math.ceil((data.findLastIndex((byte) => byte !== 0) + 1) / IMAGE.pixelBytes);

export const harmonicsFit = (harmonics: Texture, image: Texture): boolean =>
  harmonics.width === 4 * image.width && harmonics.data.length >= 3 * image.data.length;

/** Each splat's 4 x 4 pixels, one splat after another. */
export function harmonicsBySplat({ width, data }: Texture, count: number): Uint8Array {
  const [across, lineWords] = [width / 4, 3];
  const words = new Uint32Array(new Uint8Array(data).buffer, 0, data.length >> 2);
  const gathered = new Uint32Array(count * 4 * lineWords).map((_, at) => {
    const [splat, line] = [Math.floor(at / (4 * lineWords)), Math.floor(at / lineWords) % 4];
    return words[((4 * Math.floor(splat / across) + line) * across + (splat % across)) * lineWords + (at % lineWords)];
  });
  return new Uint8Array(gathered.buffer);
}
