import { AssetError, messageOf } from '../../core/errors.ts';
import { decodeLosslessWebp } from '../../kernels/webp.ts';
import { readImageHeader } from '../image/header.ts';
import { loadSharp } from '../image/sharp.ts';

export interface Size {
  width: number;
  height: number;
}

export interface Pixels extends Size {
  pixels: Uint8Array;
  /** 3 or 4. */
  channels: number;
}

/** An image whose size is known, and which is decoded when it is first wanted. */
export interface Texture extends Size {
  decode(): Promise<Pixels>;
}

const damaged = (cause: string): AssetError =>
  new AssetError('bad-sog', `The SOG is damaged: ${cause}. Copy or export it again.`);

async function decodeWebp(name: string, bytes: Buffer, { width, height }: Size): Promise<Pixels> {
  // Loading sharp takes longer than a small capture's whole conversion, and it decodes these at half the speed.
  const plain = decodeLosslessWebp(bytes, width, height);
  if (plain) return { width, height, pixels: plain, channels: 4 };
  const pixels = await loadSharp()(bytes, { ignoreIcc: true })
    .raw()
    .toBuffer()
    .catch((error) => {
      throw damaged(`${name} cannot be decoded (${messageOf(error)})`);
    });
  const channels = pixels.length / (width * height);
  if (channels !== 3 && channels !== 4) throw damaged(`${name} is not the size that it declares`);
  return { width, height, pixels, channels };
}

export function openTexture(name: string, bytes: Buffer, fits: (size: Size) => boolean): Texture {
  const header = readImageHeader(bytes);
  if (header?.format !== 'webp') throw damaged(`${name} is not a WebP image`);
  if (!fits(header)) throw damaged(`${name} is ${header.width} x ${header.height}, which does not fit meta.json`);
  let decoding: Promise<Pixels> | undefined;
  return {
    ...header,
    decode() {
      decoding ??= decodeWebp(name, bytes, header);
      return decoding;
    },
  };
}
