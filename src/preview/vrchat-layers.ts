// What the shaders make of the written bytes, as layers for the renderer.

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
import { type Layers, UPRIGHT } from '../render/scene.ts';
import { swatchLayers } from './swatch-layers.ts';

/** Splats that were read from a level. They keep its orders if they are `unchanged`. */
async function layersOf(source: SplatSource, level: Level, unchanged: boolean, context: ReadContext): Promise<Layers> {
  if (level.look === 'swatch') {
    return { splats: await swatchLayers(await packCapture({ ...source, minOpacity: 0 }, context), {}, context) };
  }
  const gaussians = await gaussiansOf(source, context, 0);
  const order = unchanged ? decodeOrder(level) : undefined;
  return {
    gaussians: [{ ...gaussians, transform: UPRIGHT, antialiased: level.antialiased, blendsInLinearLight: true, order }],
  };
}

export const levelLayers = (level: Level, context: ReadContext): Promise<Layers> =>
  layersOf(tableSource(decodeSplats(level)), level, true, context);

/** The finest level that the job writes for its first platform. */
export async function shippedLayers(capture: Capture, options: VrchatOptions, context: OutputContext): Promise<Layers> {
  const [finest] = await levelsFor(capture, options.platforms[0], options, context);
  return levelLayers(finest, context);
}

/** A `.vrchat.json` input, as its prefab shows it. */
export const bakedLayers = ({ baked, ...capture }: BakedSource, context: ReadContext): Promise<Layers> =>
  layersOf(capture, baked.level, capture.open === baked.open, context);
