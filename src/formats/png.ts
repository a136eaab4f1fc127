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
