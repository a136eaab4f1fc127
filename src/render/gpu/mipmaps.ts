import { replaceImages } from '../../data/model/shading.ts';
import { mipmapsOf } from '../../kernels/image.ts';
import type { Batch, SceneTexture } from '../mesh-scene.ts';
import type { Layers } from '../scene.ts';

/** A world's textures are drawn again with each avatar. */
const made = new WeakMap<Uint8Array, Uint8Array>();

function textureWithMipmaps(texture: SceneTexture): SceneTexture {
  const mipmaps = made.get(texture.pixels) ?? mipmapsOf(texture);
  made.set(texture.pixels, mipmaps);
  return { ...texture, mipmaps };
}

/** A kernel makes mipmaps some twenty times faster than a software adapter does, and in each worker at once. */
export function withMipmaps(layers: Layers): Layers {
  return {
    ...layers,
    meshes: layers.meshes?.map((mesh) => ({
      ...mesh,
      batches: replaceImages<SceneTexture, Batch[]>(mesh.batches, 'pixels', textureWithMipmaps),
    })),
  };
}
