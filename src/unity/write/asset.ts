import type { OutputFile } from '../../core/context.ts';
import { OverlappedWriter } from '../../formats/overlapped-writer.ts';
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

/** Source bytes in one write: enough to hide the hand-over to the writing thread, few enough to stay in cache. */
const CHUNK_BYTES = 2 ** 18;

/** The size of the file that `writeAsset` writes. */
export function assetBytes({ parts }: UnityAsset): number {
  return parts.reduce(
    (sum, part) => sum + (typeof part === 'string' ? Buffer.byteLength(part) : part.byteLength * 2),
    0,
  );
}

export async function writeAsset(file: OutputFile, { parts }: UnityAsset): Promise<void> {
  for (const part of parts) await (typeof part === 'string' ? file.write(part) : writeHex(file, part));
}

async function writeHex(file: OutputFile, data: AssetData): Promise<void> {
  using arena = openHexKernels(CHUNK_BYTES * 5);
  const chunk = arena.allocate(Uint8Array, CHUNK_BYTES);
  await using writer = new OverlappedWriter(file, arena, CHUNK_BYTES * 2);
  let filled = 0;
  let total = 0;

  async function flush(): Promise<void> {
    arena.kernels.encodeHex(chunk.byteOffset, filled, writer.buffer.byteOffset);
    await writer.flush(filled * 2);
    filled = 0;
  }

  for (const piece of ArrayBuffer.isView(data) ? [data] : data.pieces) {
    for (let done = 0; done < piece.byteLength; ) {
      const length = Math.min(CHUNK_BYTES - filled, piece.byteLength - done);
      chunk.set(new Uint8Array(piece.buffer, piece.byteOffset + done, length), filled);
      filled += length;
      done += length;
      if (filled === CHUNK_BYTES) await flush();
    }
    total += piece.byteLength;
  }
  if (filled > 0) await flush();
  if (total !== data.byteLength) throw new Error(`An asset promised ${data.byteLength} bytes and gave ${total}.`);
}
