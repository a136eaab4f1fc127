import { mat4 } from 'gl-matrix';
import { loadBrush } from '../../capture/brush.ts';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import { OBJECT_WIDTH } from '../../data/splat/packed-part.ts';
import type { Rgb } from '../../data/trail/drawing.ts';
import { SEGMENT_INDICES, SEGMENT_VERTICES } from '../../data/trail/mesh.ts';
import type { Line } from '../../data/trail/trail.ts';
import {
  BRUSH,
  HARMONICS,
  harmonicsBySplat,
  harmonicsFit,
  IMAGE,
  readTexture,
  splatsIn,
} from '../../formats/slapsplat/textures.ts';
import { decodeMeshAsset } from '../../formats/unity-mesh/asset.ts';
import type { Layers, SceneTexture, SplatLook } from '../../render/scene.ts';
import type { Effect, EffectMaterial } from '../../unity/project/effects.ts';
import { trailLayerOf } from '../trail-layer.ts';

/** vrkiln writes a brush as a texture asset, from the bottom row up. slapsplat's own is an image. */
async function brushOf(path: string | undefined, context: ReadContext): Promise<SceneTexture> {
  if (!path?.endsWith('.asset')) return loadBrush(path, context);
  const { width, data } = readTexture(path, BRUSH, context);
  const height = data.length / width / 4;
  const rows = Array.from({ length: height }, (_, row) => data.subarray(4 * width * row, 4 * width * (row + 1)));
  return { width, height, pixels: Buffer.concat(rows.reverse()) };
}

async function lookOf({ numbers, keywords, textures }: EffectMaterial, context: ReadContext): Promise<SplatLook> {
  const { _Brightness: brightness = 1, _Gamma: gamma = 1, _EmissionAmount: emission = 0 } = numbers;
  const tone = { brightness, gamma, emission };
  if (keywords.includes('_Obeloid')) return { style: 'obeloid', ...tone };
  if (!keywords.includes('_EnablePaintSwatch')) return { style: 'swatch', ...tone };
  return { style: 'brush', brush: await brushOf(textures._Swatch, context), ...tone };
}

async function swatchesOf({ materials: [material] }: Effect, context: ReadContext): Promise<Layers> {
  const { textures, keywords, numbers } = material;
  if (!textures._GeoData) return {};
  const image = readTexture(textures._GeoData, IMAGE, context);
  const harmonics =
    keywords.includes('_UseSH') && textures._SHData ? readTexture(textures._SHData, HARMONICS, context) : null;
  if (harmonics && !harmonicsFit(harmonics, image)) {
    throw new AssetError('not-slapsplat', "Its harmonics are not its image's. Build it again.");
  }
  const count = splatsIn(image);
  const part = {
    count,
    center: [0, 0, 0] as [number, number, number],
    extent: OBJECT_WIDTH,
    customScale: numbers._CustomScale ?? 1,
    shImpact: numbers._SHImpact ?? 1,
    image: new Uint8Array(image.data.subarray(0, count * IMAGE.pixelBytes)),
    // Swatches are opaque, so any order gives the same picture.
    order: new Uint32Array(6 * count).map((_, at) => at % count),
    harmonics: harmonics && harmonicsBySplat(harmonics, count),
  };
  return count > 0 ? { splats: [{ part, transform: [...mat4.create()], look: await lookOf(material, context) }] } : {};
}

/** Follows each submesh's segments, and starts a line wherever one does not go on from the last. */
function trailOf({ mesh, materials }: Effect, context: ReadContext): Layers {
  const [{ positions, indices, submeshes }] = decodeMeshAsset(context.read(mesh)).meshes;
  const points: number[] = [];
  const lines: Line[] = [];
  for (const [slot, { start, count }] of submeshes.slice(0, materials.length).entries()) {
    const { numbers, colors } = materials[slot];
    const ink = { radius: numbers._Scale ?? 0, colors: [(colors._Color ?? [1, 1, 1]).slice(0, 3) as Rgb] };
    for (let at = start; at < start + count; at += SEGMENT_INDICES) {
      const first = indices[at] - (indices[at] % SEGMENT_VERTICES);
      const [newer, older] = [first, first + 2].map((vertex) => positions.subarray(3 * vertex, 3 * vertex + 3));
      // The shader hides what has a coordinate of 0, as the spare room of a pen's own mesh has.
      if (older.length < 3 || newer.includes(0)) continue;
      const goesOn = lines.at(-1)?.colors === ink.colors && older.every((value, axis) => value === points.at(axis - 3));
      if (!goesOn) lines.push({ first: points.push(...older) / 3 - 1, count: 1, ...ink });
      points.push(...newer);
      lines[lines.length - 1].count++;
    }
  }
  if (lines.length === 0) return {};
  const trail = { points: Float32Array.from(points), shades: new Float32Array(points.length / 3), lines, emission: 1 };
  // The mesh's reader has already mirrored it.
  return { trails: [trailLayerOf(trail, [1, 1, 1])] };
}

/** What an effect's shader draws. Splats are in the object's space; a trail's shader ignores where its object is. */
export async function layersOfEffect(effect: Effect, context: ReadContext): Promise<Layers> {
  if (effect.kind === 'trail') return trailOf(effect, context);
  if (effect.kind === 'slapsplat') return swatchesOf(effect, context);
  return (await import('../vrchat-layers.ts')).materialLayers(effect.materials[0], context);
}
