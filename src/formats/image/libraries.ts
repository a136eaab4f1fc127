import type { RawImage } from '../../kernels/image.ts';
import type { ImageHeader } from './header.ts';
import { loadSharp } from './sharp.ts';

/** Past this, an image is reduced as it streams, which is slower but never holds it whole. */
const MOST_WHOLE_TEXELS = 2 ** 26;

/** PNG, JPEG, WebP, GIF and TIFF. `width` and `height` are the size wanted, which the result may exceed. */
export async function decodeWithSharp(
  bytes: Buffer,
  header: ImageHeader,
  width: number,
  height: number,
  failOn: 'warning' | 'error' = 'error',
): Promise<RawImage> {
  // Unity and glTF both ignore a texture's colour profile.
  const image = loadSharp()(bytes, { ignoreIcc: true, failOn, limitInputPixels: false });
  // These decoders can skip work at a smaller size. Any other resize costs more than our own kernel.
  const leastShrink = { jpeg: 4, webp: 2 }[header.format as string];
  const isCheaper = leastShrink && !header.hasAlpha && header.width >= width * leastShrink;
  const isHuge = header.width * header.height > MOST_WHOLE_TEXELS && header.width > width;
  if (isCheaper || isHuge) {
    image.resize(width, height, { fit: 'fill', kernel: 'linear' });
  }
  const { data, info } = await image.toColorspace('srgb').raw({ depth: 'uchar' }).toBuffer({ resolveWithObject: true });
  if (info.channels !== 3 && info.channels !== 4) throw new Error(`it has ${info.channels} channels`);
  return { width: info.width, height: info.height, pixels: data, channels: info.channels };
}

/** Plain true colour comes back as a view of `bytes`. MMD keeps alpha in its fourth byte, which the library drops. */
export async function decodeBmp(bytes: Buffer, { width, height }: ImageHeader): Promise<RawImage> {
  const channels = bytes.readUInt16LE(28) / 8;
  const isUnpadded = bytes.readUInt32LE(30) === 0 && (width * channels) % 4 === 0;
  const pixels = bytes.subarray(bytes.readUInt32LE(10)).subarray(0, width * height * channels);
  if ((channels === 3 || channels === 4) && isUnpadded && pixels.length === width * height * channels) {
    return { width, height, pixels, channels, blueFirst: true, bottomUp: bytes.readInt32LE(22) > 0 };
  }
  const { decode } = await import('bmp-ts');
  return { width, height, pixels: decode(bytes, { toRGBA: true }).data, channels: 4 };
}

/** The flattened picture that Photoshop stores after the layers, which is also what Unity imports. */
export async function decodePsd(bytes: Buffer): Promise<RawImage> {
  const { initializeCanvas, readPsd } = await import('ag-psd');
  initializeCanvas(
    () => {
      throw new Error('it needs a canvas');
    },
    (width, height) => ({ width, height, data: new Uint8ClampedArray(width * height * 4), colorSpace: 'srgb' }),
  );
  const { width, height, bitsPerChannel, imageData } = readPsd(bytes, {
    skipLayerImageData: true,
    skipThumbnail: true,
    skipLinkedFilesData: true,
    imageResourcesWhitelist: [],
    useImageData: true,
  });
  if (!imageData) throw new Error('it holds no flattened picture');
  let { data } = imageData;
  if (bitsPerChannel === 16) data = Uint8ClampedArray.from(data, (value) => value / 257);
  // 32-bit colours are linear.
  if (bitsPerChannel === 32)
    data = Uint8ClampedArray.from(data, (value, at) => 255 * value ** (at % 4 === 3 ? 1 : 1 / 2.2));
  return { width, height, pixels: new Uint8Array(data.buffer, data.byteOffset, data.length), channels: 4 };
}
