// Where a capture is looked at from. All is in the axes of its rows, where y points down.

import { glMatrix, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { CENTER_FLOATS, type Gaussians, TRAIT_FLOATS } from '../../data/splat/gaussians.ts';
import { slopeOf } from '../../render/camera.ts';
import type { View } from '../../render/fit/truths.ts';
import type { Subject } from '../subject/subject.ts';

export type { View };

const SAMPLES = 4096;
const [OUTSIDE_FOV, INSIDE_FOV] = [45, 75];
/** A picture has this many pixels for each splat, so that the work grows as the capture does. */
const PIXELS_PER_SPLAT = 2;
const [LEAST_SIDE, GREATEST_SIDE] = [512, 1280];
/** A close view shows a typical splat's standard deviation as this many pixels, within these zooms. */
const CLOSE_PIXELS = 2;
const [LEAST_ZOOM, GREATEST_ZOOM] = [1.3, 3];
/** Multiples of these spread evenly over the unit cube, with no gap that chance could leave. */
const STRIDES = [2, 3, 5, 7, 11, 13].map(Math.sqrt);

interface Sample {
  position: Vec3;
  /** The standard deviation across its flat side. */
  width: number;
}

interface Ball {
  center: Vec3;
  radius: number;
}

const quantile = (values: number[], share: number): number =>
  Float64Array.from(values).sort()[Math.floor(share * values.length)];

function samplesOf({ count, centers, traits }: Gaussians): Sample[] {
  const length = Math.min(count, SAMPLES);
  return Array.from({ length }, (_, sample) => {
    const index = Math.floor((sample * count) / length);
    const [x, y, z] = centers.subarray(index * CENTER_FLOATS);
    const [, middle, longest] = traits.slice(index * TRAIT_FLOATS, index * TRAIT_FLOATS + 3).sort();
    return { position: [x, y, z], width: Math.sqrt(middle * longest) };
  });
}

/** Nearly all of the samples. */
function ballOf(samples: Sample[]): Ball {
  const center = [0, 1, 2]
    .map((axis) => samples.map(({ position }) => position[axis]))
    .map((values) => (quantile(values, 0.02) + quantile(values, 0.98)) / 2) as Vec3;
  const reaches = samples.map(({ position, width }) => vec3.distance(position, center) + width);
  return { center, radius: quantile(reaches, 0.95) };
}

/** All round, above and below too, and most often from a little above, as people look at things. */
function eyeAround({ center, radius }: Ball, [turn, rise, distance]: number[]): Vec3 {
  const even = 2 * rise - 1;
  const sine = 0.25 * (1 - even ** 2) + even * (0.6 + 0.4 * even ** 2);
  const [cosine, yaw] = [Math.sqrt(1 - sine ** 2), 2 * Math.PI * turn];
  const direction = [cosine * Math.cos(yaw), -sine, cosine * Math.sin(yaw)];
  return vec3.scaleAndAdd([], center, direction, radius * (2 + distance)) as Vec3;
}

/**
 * Views of a capture, far and close, from outside and, for a place, from where a visitor would stand. Each
 * stretch of the list is spread evenly, and another seed gives other views.
 */
export function chooseViews(gaussians: Gaussians, subject: Subject | null, count: number, seed: number): View[] {
  const standpoints = subject?.standpoints ?? [];
  const { min, max } = subject?.bounds ?? { min: [], max: [] };
  const all = samplesOf(gaussians);
  const within = all.filter(({ position }) => position.every((at, axis) => at >= min[axis] && at <= max[axis]));
  const samples = within.length > 0 ? within : all;
  const [whole, ball] = [ballOf(all), ballOf(samples)];
  const width = quantile(
    samples.map((sample) => sample.width),
    0.5,
  );
  const wanted = Math.sqrt(PIXELS_PER_SPLAT * gaussians.count);
  const side = 16 * Math.round(Math.max(LEAST_SIDE, Math.min(GREATEST_SIDE, wanted)) / 16);
  const pick = <Item>(items: Item[], share: number): Item => items[Math.floor(share * items.length)];

  function far(of: Ball, shares: number[]): View {
    return { eye: eyeAround(of, shares), target: of.center, fov: OUTSIDE_FOV, side: side };
  }

  function close(shares: number[]): View {
    const [eye, target] = [eyeAround(ball, shares), pick(samples, shares[3]).position];
    const pixels = (width / vec3.distance(eye, target) / slopeOf(OUTSIDE_FOV)) * (side / 2);
    const zoom = Math.max(LEAST_ZOOM, Math.min(GREATEST_ZOOM, CLOSE_PIXELS / pixels));
    return { eye, target, fov: glMatrix.toDegree(2 * Math.atan(slopeOf(OUTSIDE_FOV) / zoom)), side };
  }

  function inside(shares: number[]): View {
    const target = pick(samples, shares[0]).position;
    const eye = vec3.lerp([], pick(standpoints, shares[1]), target, 0.5 * shares[2]) as Vec3;
    return { eye, target, fov: INSIDE_FOV, side };
  }

  const farFromSubject = (shares: number[]): View => far(ball, shares);
  const farFromAll = (shares: number[]): View => far(whole, shares);
  const kinds =
    standpoints.length > 0 ? [inside, inside, farFromAll, inside, inside, close] : [farFromSubject, close, farFromAll];
  return Array.from({ length: count }, (_, index) => {
    const [kind, turn] = [index % kinds.length, Math.floor(index / kinds.length)];
    const number = turn + 1009 * kind + 100_003 * seed;
    return kinds[kind](STRIDES.map((stride) => (0.5 + number * stride) % 1));
  });
}
