import { createRequire } from 'node:module';
import type { DecoderModule } from 'draco3dgltf';
import type { BufferViews } from './buffers.ts';
import { damaged } from './document.ts';

export const DRACO_EXTENSION = 'KHR_draco_mesh_compression';

export interface DracoPrimitive {
  bufferView: number;
  /** Draco's own id for each attribute. */
  attributes: Record<string, number>;
}

export interface DracoGeometry {
  indices: Uint32Array;
  /** As stored: not yet normalised. */
  attributes: Map<string, Float32Array>;
}

let loading: Promise<DecoderModule> | undefined;

export function loadDraco(): Promise<DecoderModule> {
  loading ??= createRequire(import.meta.url)('draco3dgltf').createDecoderModule() as Promise<DecoderModule>;
  return loading;
}

function decodeWith(draco: DecoderModule, bytes: Uint8Array, ids: Record<string, number>): DracoGeometry | null {
  const decoder = new draco.Decoder();
  const buffer = new draco.DecoderBuffer();
  const mesh = new draco.Mesh();
  const copyOut = (words: number, fill: (bytes: number, address: number) => void): ArrayBuffer => {
    const address = draco._malloc(words * 4);
    fill(words * 4, address);
    const copy = draco.HEAPU8.slice(address, address + words * 4);
    draco._free(address);
    return copy.buffer;
  };
  try {
    buffer.Init(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), bytes.length);
    if (!decoder.DecodeBufferToMesh(buffer, mesh).ok()) return null;
    const attributes = new Map<string, Float32Array>();
    for (const [name, id] of Object.entries(ids)) {
      const attribute = decoder.GetAttributeByUniqueId(mesh, id);
      const values = copyOut(mesh.num_points() * attribute.num_components(), (length, address) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco.DT_FLOAT32, length, address),
      );
      attributes.set(name, new Float32Array(values));
    }
    const corners = copyOut(mesh.num_faces() * 3, (length, address) =>
      decoder.GetTrianglesUInt32Array(mesh, length, address),
    );
    return { indices: new Uint32Array(corners), attributes };
  } finally {
    for (const object of [mesh, buffer, decoder]) draco.destroy(object);
  }
}

export function decodeDraco(draco: DecoderModule, views: BufferViews, primitive: DracoPrimitive): DracoGeometry {
  const bytes = views.bytesOf(primitive.bufferView);
  let geometry: DracoGeometry | null = null;
  try {
    geometry = decodeWith(draco, bytes, primitive.attributes);
  } catch {
    // A trap may have left the decoder's heap in any state, so the next file gets a new one.
    loading = undefined;
  }
  if (!geometry) throw damaged('its Draco data cannot be unpacked');
  for (const values of [geometry.indices, ...geometry.attributes.values()]) views.reserve(values.byteLength);
  return geometry;
}
