// Where a capture is looked at from. All is in the axes of its rows, where y points down.

import { glMatrix, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { clamp } from '../../core/numbers.ts';
import { CENTER_FLOATS, type Gaussians, TRAIT_FLOATS } from '../../data/splat/gaussians.ts';
import { slopeOf } from '../../render/camera.ts';
import type { View } from '../../render/fit/truths.ts';
import type { Subject } from '../subject/subject.ts';

export type { View };

const SAMPLES = 4096;
const [OUTSIDE_FOV, INSIDE_FOV] = [45, 75];
/** Pixels across a view of the whole: about what a subject fills in a headset, or fewer for a few, large splats. */
const WHOLE_SIDE = 512;
const LEAST_SIDE = 160;
const WHOLE_PIXELS_PER_SPLAT = 25;
/** Close views grow with the capture, so that the work grows as it does. */
const CLOSE_PIXELS_PER_SPLAT = 2;
const GREATEST_SIDE = 1024;
/** A close view shows a typical splat's standard deviation as this many pixels, within these zooms. */
const CLOSE_PIXELS = 2;
const [LEAST_ZOOM, GREATEST_ZOOM] = [1.3, 3];
/** What a swatch looks like in a close view counts this much against a far one, whatever its pixels. */
const CLOSE_WEIGHT = 0.5;
/** Views from beneath keep holes away. Few captures were ever seen from there, so their colours count for little. */
const BENEATH_SINE = 0.25;
const BENEATH_WEIGHT = 0.38;
/** The part of the way to its target that an eye in a place may go. */
const MOST_APPROACH = 0.4;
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
  return { center, radius: quantile(reaches, 0.95) || 1 };
}

/** All round, above and below too, and most often from a little above, as people look at things. */
function eyeAround({ center, radius }: Ball, [turn, rise, distance]: number[]): Vec3 {
  const even = 2 * rise - 1;
  const sine = 0.28 * (1 - even ** 4) + even * (0.5 + 0.5 * even ** 6);
  const [cosine, yaw] = [Math.sqrt(1 - sine ** 2), 2 * Math.PI * turn];
  const direction = [cosine * Math.cos(yaw), -sine, cosine * Math.sin(yaw)];
  return vec3.scaleAndAdd([], center, direction, radius * (1.9 + distance)) as Vec3;
}

/** Over the subject's edge and not far above it, where someone walking round it would be. */
function eyeAbove({ center, radius }: Ball, [turn, rise, distance]: number[]): Vec3 {
  return eyeAround({ center, radius: radius / 2 }, [turn, 0.35 + 0.4 * rise, distance]);
}

function weighed(view: View): View {
  const isBeneath = view.eye[1] - view.target[1] > BENEATH_SINE * vec3.distance(view.eye, view.target);
  return isBeneath ? { ...view, weight: (view.weight ?? 1) * BENEATH_WEIGHT } : view;
}

const sideFor = (pixels: number, least: number, greatest: number): number =>
  16 * Math.round(clamp(Math.sqrt(pixels), least, greatest) / 16);

const pick = <Item>(items: Item[], share: number): Item => items[Math.floor(share * items.length)];

/**
 * Views of a capture, far and close, from outside and, for a place, from where a visitor would stand. Each
 * stretch of the list is spread evenly, and another seed gives other views.
 */
export function chooseViews(gaussians: Gaussians, subject: Subject | null, count: number, seed: number): View[] {
  const standpoints = subject?.standpoints ?? [];
  const { min, max } = subject?.bounds ?? { min: [], max: [] };
  const all = samplesOf(gaussians);
  const inBounds = all.filter(({ position }) => position.every((at, axis) => at >= min[axis] && at <= max[axis]));
  const samples = inBounds.length > 0 ? inBounds : all;
  const [whole, ball] = [ballOf(all), ballOf(samples)];
  const widths = samples.map((sample) => sample.width);
  const width = quantile(widths, 0.5);
  const wholeSide = sideFor(WHOLE_PIXELS_PER_SPLAT * gaussians.count, LEAST_SIDE, WHOLE_SIDE);
  const side = sideFor(CLOSE_PIXELS_PER_SPLAT * gaussians.count, wholeSide, GREATEST_SIDE);

  const far = (of: Ball, shares: number[]): View =>
    weighed({ eye: eyeAround(of, shares), target: of.center, fov: OUTSIDE_FOV, side: wholeSide });
  const atSubject = (shares: number[]): View => far(ball, shares);
  const atAll = (shares: number[]): View => far(whole, shares);

  function close(shares: number[]): View {
    const [eye, target] = [eyeAround(ball, shares), pick(samples, shares[3]).position];
    const pixels = (width / vec3.distance(eye, target) / slopeOf(OUTSIDE_FOV)) * (side / 2);
    const zoom = clamp(CLOSE_PIXELS / pixels, LEAST_ZOOM, GREATEST_ZOOM);
    const fov = glMatrix.toDegree(2 * Math.atan(slopeOf(OUTSIDE_FOV) / zoom));
    return weighed({ eye, target, fov, side, weight: CLOSE_WEIGHT * (wholeSide / side / zoom) ** 2 });
  }

  /** From a place to stand, or part of the way from there to what is looked at. */
  function within(shares: number[]): View {
    const target = pick(all, shares[3]).position;
    const standpoint = standpoints.length > 0 ? pick(standpoints, shares[4]) : eyeAbove(ball, shares);
    const eye = vec3.lerp([], standpoint, target, MOST_APPROACH * shares[5]) as Vec3;
    return { eye, target, fov: INSIDE_FOV, side, weight: (wholeSide / side) ** 2 };
  }

  const kinds = {
    object: [atSubject, close, atAll, atSubject],
    scene: [atSubject, within, atAll, within, close, atAll],
    room: [within, within, atAll],
  }[subject?.kind ?? 'object'];
  return Array.from({ length: count }, (_, index) => {
    const [kind, turn] = [index % kinds.length, Math.floor(index / kinds.length)];
    const number = turn + 1009 * kind + 100_003 * seed;
    return kinds[kind](STRIDES.map((stride) => (0.5 + number * stride) % 1));
  });
}
