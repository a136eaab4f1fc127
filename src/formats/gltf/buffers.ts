import type { GLTF } from '@gltf-transform/core';
import type { MeshoptDecoder } from 'meshoptimizer/decoder';
import { cached } from '../../core/cached.ts';
import { AssetError } from '../../core/errors.ts';
import { damaged, entryOf, extensionOf, inlineBytes, pathsOf, wholeOf } from './document.ts';

const MESHOPT_EXTENSIONS = ['EXT_meshopt_compression', 'KHR_meshopt_compression'];

/** Compressed geometry grows about twenty times. Far more than that comes from wrong counts. */
const MOST_GROWTH = 200;
const ALWAYS_ALLOWED_BYTES = 2 ** 27;
const NEVER_ALLOWED_BYTES = 2 ** 31;

interface Slice {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

interface MeshoptSlice extends Slice {
  count: number;
  byteStride: number;
  mode: string;
  filter?: string;
}

/** The file that one of `paths` names, from the folder of the `.gltf`, or null. */
export type ReadSibling = (paths: string[]) => Uint8Array | null;

/** A document's buffer views. Each buffer is read, and each view unpacked, when it is first needed. */
export class BufferViews {
  /** By URI, so that buffers which name one file hold it once. */
  readonly #buffers = new Map<string | undefined, Uint8Array>();
  readonly #unpacked = new Map<GLTF.IBufferView, Uint8Array>();
  #bytesRead = 0;
  #bytesReserved = 0;

  constructor(
    readonly json: GLTF.IGLTF,
    private readonly binary: Uint8Array | undefined,
    private readonly readSibling: ReadSibling,
    private readonly meshopt: typeof MeshoptDecoder | undefined,
  ) {}

  /** Call before allocating what the JSON alone asks for. */
  reserve(bytes: number): void {
    this.#bytesReserved += bytes;
    if (this.#bytesReserved > Math.min(ALWAYS_ALLOWED_BYTES + this.#bytesRead * MOST_GROWTH, NEVER_ALLOWED_BYTES)) {
      throw new AssetError('too-large', 'It declares more geometry than it can hold, or over 2 GB. Export it again.');
    }
  }

  bytesOf(index: number | undefined): Uint8Array {
    const view = entryOf(this.json.bufferViews, index, 'buffer view');
    const packed = MESHOPT_EXTENSIONS.map((name) => extensionOf<MeshoptSlice>(view, name)).find(Boolean);
    const { meshopt } = this;
    return packed && meshopt ? cached(this.#unpacked, view, () => this.#unpack(packed, meshopt)) : this.#slice(view);
  }

  #unpack(packed: MeshoptSlice, decoder: typeof MeshoptDecoder): Uint8Array {
    const source = this.#slice(packed);
    const count = wholeOf(packed.count, 'a meshopt count');
    const stride = wholeOf(packed.byteStride, 'a meshopt stride');
    this.reserve(count * stride);
    const bytes = new Uint8Array(count * stride);
    try {
      decoder.decodeGltfBuffer(bytes, count, stride, source, packed.mode, packed.filter);
    } catch {
      throw damaged('its meshopt data cannot be unpacked');
    }
    return bytes;
  }

  #slice({ buffer, byteOffset = 0, byteLength }: Slice): Uint8Array {
    const bytes = this.#load(buffer);
    const end = wholeOf(byteOffset, "a buffer view's offset") + wholeOf(byteLength, "a buffer view's length");
    if (end > bytes.length) throw damaged(`buffer ${buffer} has ${bytes.length} bytes where ${end} are needed`);
    return bytes.subarray(byteOffset, end);
  }

  #load(index: number): Uint8Array {
    const { uri } = entryOf(this.json.buffers, index, 'buffer');
    return cached(this.#buffers, uri, () => {
      const bytes = uri ? (inlineBytes(uri) ?? this.readSibling(pathsOf(uri))) : this.binary;
      if (!bytes && uri)
        throw new AssetError('missing-file', `Its buffer "${uri}" is missing. Put it beside the .gltf.`);
      if (!bytes) throw damaged(`buffer ${index} has no data`);
      this.#bytesRead += bytes.length;
      return bytes;
    });
  }
}

/** Loads the meshopt decoder first, if the document needs it. */
export async function openBufferViews(
  { json, binary }: { json: GLTF.IGLTF; binary?: Uint8Array },
  readSibling: ReadSibling,
): Promise<BufferViews> {
  const extensions = [json.extensionsUsed, json.extensionsRequired].flat();
  const usesMeshopt = MESHOPT_EXTENSIONS.some((name) => extensions.includes(name));
  const meshopt = usesMeshopt ? (await import('meshoptimizer/decoder')).MeshoptDecoder : undefined;
  await meshopt?.ready;
  return new BufferViews(json, binary, readSibling, meshopt);
}
