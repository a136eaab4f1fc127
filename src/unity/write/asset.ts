import type { OutputFile } from '../../core/context.ts';
import { BLOCK_BYTES, OverlappedWriter, writerBytes } from '../../formats/overlapped-writer.ts';
import { type HexArena, openHexKernels } from '../../kernels/hex.ts';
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
  /** Where its data is made, which spares that a copy. The writer borrows `WRITING_BYTES` of it. */
  arena?: HexArena;
  /** What a prefab's text was made from. */
  prefab?: Prefab;
}

const WRITING_BYTES = writerBytes() + BLOCK_BYTES / 2;

/** The size of the file that `writeAsset` writes. */
export function assetBytes({ parts }: UnityAsset): number {
  return parts.reduce(
    (sum, part) => sum + (typeof part === 'string' ? Buffer.byteLength(part) : part.byteLength * 2),
    0,
  );
}

export async function writeAsset(file: OutputFile, { parts, arena: lent }: UnityAsset): Promise<void> {
  const arena = lent ?? openHexKernels(WRITING_BYTES);
  using _ = lent ? lent.scope() : arena;
  await using writer = new OverlappedWriter(file, arena);
  for (const part of parts) await (typeof part === 'string' ? writer.append(part) : appendHex(writer, arena, part));
  await writer.flush();
}

async function appendHex(writer: OverlappedWriter, arena: HexArena, data: AssetData): Promise<void> {
  using _ = arena.scope();
  const copy = arena.allocate(Uint8Array, BLOCK_BYTES / 2);
  let total = 0;
  function encode({ buffer, byteOffset, byteLength }: ArrayBufferView, done: number): number {
    const length = Math.min(Math.ceil(writer.room / 2), byteLength - done);
    const isInArena = buffer === copy.buffer;
    if (!isInArena) copy.set(new Uint8Array(buffer, byteOffset + done, length));
    arena.kernels.encodeHex(isInArena ? byteOffset + done : copy.byteOffset, length, writer.address);
    return length;
  }
  for (const piece of ArrayBuffer.isView(data) ? [data] : data.pieces) {
    for (let done = 0; done < piece.byteLength; ) {
      const length = encode(piece, done);
      done += length;
      const flushing = writer.advance(2 * length);
      if (flushing) await flushing;
    }
    total += piece.byteLength;
  }
  if (total !== data.byteLength) throw new Error(`An asset promised ${data.byteLength} bytes and gave ${total}.`);
}
