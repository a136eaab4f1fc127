// What the shaders make of the written bytes, as layers for the renderer.

import { mat4 } from 'gl-matrix';
import { packCapture } from '../capture/pack-capture.ts';
import { levelsFor } from '../capture/vrchat/levels.ts';
import type { VrchatOptions } from '../capture/vrchat/options.ts';
import type { OutputContext, ReadContext } from '../core/context.ts';
import { gaussiansOf } from '../data/splat/gaussians.ts';
import type { Capture, SplatSource } from '../data/splat/source.ts';
import { tableSource } from '../data/splat/table.ts';
import type { BakedSource } from '../formats/vrchat/baked-source.ts';
import { decodeOrder, decodeSplats } from '../formats/vrchat/decode.ts';
import type { Level } from '../formats/vrchat/layout.ts';
import { levelOfMaterial } from '../formats/vrchat/material.ts';
import { type Layers, type Matrix, UPRIGHT } from '../render/scene.ts';
import type { EffectMaterial } from '../unity/project/effects.ts';
import { swatchLayers } from './swatch-layers.ts';

/** Splats that were read from a level. They keep its orders if they are `unchanged`. */
async function layersOf(source: SplatSource, level: Level, unchanged: boolean, context: ReadContext): Promise<Layers> {
  if (level.look === 'swatch') {
    const layers = await swatchLayers(await packCapture({ ...source, minOpacity: 0 }, context), {}, context);
    return { splats: layers.map((layer) => ({ ...layer, look: { ...layer.look, style: 'softSwatch' } })) };
  }
  const gaussians = await gaussiansOf(source, context, 0);
  const order = unchanged ? decodeOrder(level) : undefined;
  return {
    gaussians: [{ ...gaussians, transform: UPRIGHT, antialiased: level.antialiased, blendsInLinearLight: true, order }],
  };
}

const levelLayers = (level: Level, context: ReadContext): Promise<Layers> =>
  layersOf(tableSource(decodeSplats(level)), level, true, context);

/** What a material in a world draws, in its object's space on Unity's axes. */
export async function materialLayers({ numbers, textures }: EffectMaterial, context: ReadContext): Promise<Layers> {
  const { splats, gaussians } = await levelLayers(levelOfMaterial(numbers, textures, context), context);
  const inUnity = <Layer extends { transform: Matrix }>(layer: Layer): Layer => ({
    ...layer,
    transform: [...mat4.multiply([], mat4.fromScaling([], [1, 1, -1]), layer.transform)],
  });
  return { splats: splats?.map(inUnity), gaussians: gaussians?.map(inUnity) };
}

/** The finest level that the job writes for its first platform. */
export async function shippedLayers(capture: Capture, options: VrchatOptions, context: OutputContext): Promise<Layers> {
  const [finest] = await levelsFor(capture, options.platforms[0], options, context);
  return levelLayers(finest, context);
}

/** A `.vrchat.json` input, as its prefab shows it. */
export const bakedLayers = ({ baked, ...capture }: BakedSource, context: ReadContext): Promise<Layers> =>
  layersOf(capture, baked.level, capture.open === baked.open, context);
