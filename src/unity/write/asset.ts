import type { OutputFile } from '../../core/context.ts';
import { BLOCK_BYTES, BLOCK_WRITER_BYTES, BlockWriter } from '../../formats/block-writer.ts';
import { openHexKernels } from '../../kernels/hex.ts';
import type { Prefab } from './prefab.ts';

/** Bytes made on demand. A piece is used up before the next is asked for, so one buffer can serve them all. */
export interface PieceSource {
  byteLength: number;
  pieces: Iterable<ArrayBufferView>;
}

export type AssetData = ArrayBufferView | PieceSource;

export type AssetType = 'mesh' | 'texture' | 'material' | 'prefab' | 'shader' | 'text';

/** A Unity file that is yet to be written: runs of text, and data that goes between them as hex. */
export interface UnityAsset {
  type: AssetType;
  parts: (string | AssetData)[];
  /** What a prefab's text was made from. */
  prefab?: Prefab;
}

const bytesOfPart = (part: string | AssetData): number =>
  typeof part === 'string' ? Buffer.byteLength(part) : part.byteLength * 2;

/** The size of the file that `writeAsset` writes. */
export const assetBytes = ({ parts }: UnityAsset): number => parts.reduce((sum, part) => sum + bytesOfPart(part), 0);

export async function writeAsset(file: OutputFile, { parts }: UnityAsset): Promise<void> {
  let position = 0;
  for (const part of parts) {
    await (typeof part === 'string' ? file.write(part) : writeHex(file, part, position));
    position += bytesOfPart(part);
  }
}

async function writeHex(file: OutputFile, data: AssetData, position: number): Promise<void> {
  using arena = openHexKernels(BLOCK_BYTES / 2 + BLOCK_WRITER_BYTES);
  const chunk = arena.allocate(Uint8Array, BLOCK_BYTES / 2);
  await using writer = new BlockWriter(file, arena, position);
  let total = 0;
  for (const piece of ArrayBuffer.isView(data) ? [data] : data.pieces) {
    for (let done = 0; done < piece.byteLength; ) {
      const length = Math.min(Math.ceil(writer.room / 2), piece.byteLength - done);
      chunk.set(new Uint8Array(piece.buffer, piece.byteOffset + done, length));
      arena.kernels.encodeHex(chunk.byteOffset, length, writer.target);
      await writer.add(2 * length);
      done += length;
    }
    total += piece.byteLength;
  }
  await writer.finish();
  if (total !== data.byteLength) throw new Error(`An asset promised ${data.byteLength} bytes and gave ${total}.`);
}
