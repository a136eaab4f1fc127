import { vec3 } from 'gl-matrix';
import { SIZE_STEPS_PER_LOG } from '../../capture/swatch/group.ts';
import { LEAST_HALF_SIZE } from '../../capture/swatch/part.ts';
import type { Vec3 } from '../../core/geometry.ts';
import type { PackedPart } from '../../data/splat/packed-part.ts';
import type { SplatLayer } from '../../render/scene.ts';

const SAMPLES = 16384;
const SPLAT_WORDS = 4;
export const AXES = [0, 1, 2];

/** A splat in scene space. */
export interface Sample {
  center: Vec3;
  radius: number;
  /** How much all the splats that it stands for hide, on average over every direction. */
  area: number;
}

export function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.round((values.length - 1) * share)];
}

export const quantilesByAxis = (samples: Sample[], share: number): number[] =>
  AXES.map((axis) =>
    quantile(
      samples.map(({ center }) => center[axis]),
      share,
    ),
  );

export const radiusQuantile = (samples: Sample[], share: number): number =>
  quantile(
    samples.map(({ radius }) => radius),
    share,
  );

export function distancesFrom(point: number[], samples: Sample[]): number[] {
  return samples.map(({ center }) => vec3.distance(center, point));
}

/** About `share` of a part's splats, chosen by a hash of their place, so that storage order makes no difference. */
function sampleIndices({ image, count }: PackedPart, share: number): number[] {
  const words = new Int32Array(image.buffer, image.byteOffset, count * SPLAT_WORDS);
  const chosen: number[] = [];
  for (let index = 0; index < count && chosen.length < SAMPLES * 2; index++) {
    const mixed = Math.imul(words[index * SPLAT_WORDS], 0x9e3779b1) + (words[index * SPLAT_WORDS + 1] & 0xffff);
    if (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0 < share * 2 ** 32) chosen.push(index);
  }
  return chosen.length > 0 ? chosen : [0];
}

function samplesOf({ part, transform }: SplatLayer, share: number): Sample[] {
  const { image, customScale, count } = part;
  const view = new DataView(image.buffer, image.byteOffset, image.byteLength);
  const halfSizeAt = (at: number): number =>
    LEAST_HALF_SIZE * Math.exp(image[at] / SIZE_STEPS_PER_LOG) * customScale * transform[0];
  const indices = sampleIndices(part, share);
  return indices.map((index) => {
    const at = index * SPLAT_WORDS * 4;
    const packed = AXES.map((axis) => view.getInt16(at + axis * 2, true) / 1000);
    const radius = halfSizeAt(at + 6);
    const area = ((Math.PI / 2) * radius * halfSizeAt(at + 7) * count) / indices.length;
    return { center: vec3.transformMat4([], packed, transform) as Vec3, radius, area };
  });
}

/** Enough of a capture's splats to judge its shape by. */
export function sampleSplats(layers: SplatLayer[]): Sample[] {
  const total = layers.reduce((sum, { part }) => sum + part.count, 0);
  return layers.flatMap((layer) => samplesOf(layer, SAMPLES / total));
}
