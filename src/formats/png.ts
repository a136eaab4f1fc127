import { loadSharp } from './image/sharp.ts';

export interface RawImage {
  width: number;
  height: number;
  channels: 3 | 4;
  pixels: Uint8Array;
}

export function encodePng({ width, height, channels, pixels }: RawImage): Promise<Buffer> {
  return loadSharp()(pixels, { raw: { width, height, channels } }).png({ compressionLevel: 1 }).toBuffer();
}

export type PictureFormat = 'png' | 'jpg' | 'webp';

/** JPEG has no transparency, so white shows through. */
export function encodePicture(image: RawImage, format: PictureFormat): Promise<Buffer> {
  if (format === 'png') return encodePng(image);
  const { width, height, channels, pixels } = image;
  const picture = loadSharp()(pixels, { raw: { width, height, channels } });
  if (format === 'webp') return picture.webp({ quality: 90, effort: 2 }).toBuffer();
  return picture.flatten({ background: 'white' }).jpeg({ quality: 90, chromaSubsampling: '4:4:4' }).toBuffer();
}
