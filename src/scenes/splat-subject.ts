import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../core/stats.ts';
import type { SplatLayer } from '../render/scene.ts';

const SAMPLES = 8192;
const SPLAT_BYTES = 16;
/** Steps through a part evenly, without falling in with any period of its storage order. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
/** The subject is what lies within this many median distances of the middle. */
const REACH = 3;
/** The share of it that is left out at each end of each axis, as floaters. */
const TRIM = 0.005;

interface Sample {
  center: Vec3;
  radius: number;
}

function quantile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.round((values.length - 1) * share)];
}

function samplesOf({ part, transform }: SplatLayer, share: number): Sample[] {
  const { image, count, customScale } = part;
  const view = new DataView(image.buffer, image.byteOffset, image.byteLength);
  const scale = Math.abs(transform[0]);
  return Array.from({ length: Math.ceil(count * share) }, (_, step) => {
    const index = share === 1 ? step : Math.floor(((step * GOLDEN_RATIO) % 1) * count);
    const at = index * SPLAT_BYTES;
    const packed = [0, 2, 4].map((offset) => view.getInt16(at + offset, true) / 1000);
    const radius = Math.exp((image[at + 6] - 0.5) / 32 - 7) * customScale * scale;
    return { center: vec3.transformMat4([], packed, transform) as Vec3, radius };
  });
}

/** Points that outline what a capture is of, without its sky, its distant scenery or its floaters. */
export function subjectPoints(layers: SplatLayer[]): Float32Array {
  const total = layers.reduce((sum, { part }) => sum + part.count, 0);
  const samples = layers.flatMap((layer) => samplesOf(layer, Math.min(1, SAMPLES / total)));
  const along = (chosen: Sample[], share: number): number[] =>
    [0, 1, 2].map((axis) =>
      quantile(
        chosen.map(({ center }) => center[axis]),
        share,
      ),
    );

  const middle = along(samples, 0.5);
  const distances = samples.map(({ center }) => vec3.distance(center, middle));
  const limit = quantile(distances, 0.5) * REACH;
  const near = samples.filter((_, index) => distances[index] <= limit);
  const [least, most] = [along(near, TRIM), along(near, 1 - TRIM)];
  const subject = near.filter(({ center }) =>
    center.every((value, axis) => value >= least[axis] && value <= most[axis]),
  );

  // A few huge splats must not push the camera away, yet a capture of one splat has to be seen whole.
  const largest = quantile(
    subject.map(({ radius }) => radius),
    0.9,
  );
  const points = new Float32Array(subject.length * 18);
  for (const [index, { center, radius }] of subject.entries()) {
    for (let side = 0; side < 6; side++) {
      const at = index * 18 + side * 3;
      points.set(center, at);
      points[at + (side >> 1)] += Math.min(radius, largest) * (side & 1 ? 1 : -1);
    }
  }
  return points;
}
