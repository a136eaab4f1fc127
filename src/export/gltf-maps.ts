import type { ReadContext } from '../core/context.ts';
import type { ImageSource, Material, Model, TextureUse } from '../data/model/model.ts';
import { encodePixels, pixelsOf } from './pixels.ts';
import { changeDrawn } from './settled-materials.ts';

/** Rewrites the texel at `at`. */
type Repack = (pixels: Uint8Array, at: number) => void;

/** Unity keeps metalness, smoothness and occlusion in other channels than glTF does. This moves them. */
export async function withGltfMaps(model: Model, maxSide: number | undefined, context: ReadContext): Promise<Model> {
  const made = new Map<ImageSource, Map<string, ImageSource | undefined>>();

  async function repacked(use: TextureUse, how: string, repack: Repack): Promise<TextureUse | undefined> {
    const versions = made.get(use.image) ?? new Map();
    made.set(use.image, versions);
    if (!versions.has(how)) {
      const decoded = await pixelsOf(use.image, context, maxSide);
      for (let at = 0; decoded && at < decoded.pixels.length; at += 4) repack(decoded.pixels, at);
      versions.set(how, decoded && { names: use.image.names, bytes: await encodePixels(decoded, 'png', false) });
    }
    const image = versions.get(how);
    return image ? { ...use, image } : undefined;
  }

  async function converted(material: Material): Promise<Material> {
    let { metallicRoughness, occlusion } = material;
    if (metallicRoughness?.packing === 'unity' && metallicRoughness.texture) {
      const smoothness = 1 - metallicRoughness.roughness;
      const texture = await repacked(metallicRoughness.texture, `metal ${smoothness}`, (pixels, at) => {
        pixels[at + 2] = pixels[at];
        pixels[at + 1] = 255 - pixels[at + 3] * smoothness;
        pixels[at] = 255;
      });
      metallicRoughness = texture && { metallic: metallicRoughness.metallic, roughness: 1, texture };
    }
    if (occlusion && occlusion.channel !== 0) {
      const { channel } = occlusion;
      const texture = await repacked(occlusion.texture, `occlusion ${channel}`, (pixels, at) =>
        pixels.fill(pixels[at + channel], at, at + 3),
      );
      occlusion = texture && { ...occlusion, texture, channel: 0 };
    }
    return { ...material, metallicRoughness, occlusion };
  }

  return changeDrawn(model, converted);
}
