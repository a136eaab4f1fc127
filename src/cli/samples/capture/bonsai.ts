import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../core/geometry.ts';

/** A point of a surface, in metres with Y up. */
export interface Dab {
  position: Vec3;
  normal: Vec3;
  /** Roughly where the splat's long side points. */
  grain: Vec3;
  color: Vec3;
  /** From 0 to 1: how strongly it mirrors the light. */
  gloss: number;
}

export interface Surface {
  /** Its part of the splats, and the square metres that they must cover. */
  share: number;
  area: number;
  /** A splat's length over its width. */
  stretch: number;
  dab(): Dab;
}

type Random = () => number;

interface Twig {
  from: Vec3;
  to: Vec3;
  radius: number;
}

const UP: Vec3 = [0, 1, 0];
const SOIL_HEIGHT = 0.2;

const zero = (): Vec3 => [0, 0, 0];
const mix = (from: Vec3, to: Vec3, share: number): Vec3 => vec3.lerp(zero(), from, to, share) as Vec3;
const along = (from: Vec3, way: Vec3, distance: number): Vec3 => vec3.scaleAndAdd(zero(), from, way, distance) as Vec3;
const unit = (way: Vec3): Vec3 => vec3.normalize(zero(), way) as Vec3;
const shaded = (color: Vec3, light: number): Vec3 => along(zero(), color, light);

function anyDirection(random: Random): Vec3 {
  const height = 2 * random() - 1;
  const angle = 2 * Math.PI * random();
  const radius = Math.sqrt(1 - height * height);
  return [radius * Math.cos(angle), height, radius * Math.sin(angle)];
}

/** An oval of glazed clay, turned from a profile of radius and height. */
function pot(random: Random): Surface {
  const profile = [0.3, 0, 0.29, 0.03, 0.39, 0.07, 0.44, 0.13, 0.44, 0.18, 0.48, 0.2, 0.47, 0.225, 0.41, 0.215];
  const dab = (): Dab => {
    const at = random() * (profile.length / 2 - 1);
    const [radius, height, nextRadius, nextHeight] = profile.slice(2 * Math.floor(at));
    const [reach, y] = mix([radius, height, 0], [nextRadius, nextHeight, 0], at % 1);
    const angle = 2 * Math.PI * random();
    const [cos, sin, rise] = [Math.cos(angle), Math.sin(angle), nextHeight - height];
    const drip = Math.min(1, Math.max(0, (y - 0.11 + 0.025 * Math.sin(17 * angle) * Math.sin(5 * angle)) * 14));
    return {
      position: [reach * cos, y, 0.75 * reach * sin],
      normal: unit([0.75 * rise * cos, 0.75 * (radius - nextRadius), rise * sin]),
      grain: [-sin, 0, 0.75 * cos],
      color: mix([0.1, 0.24, 0.5], [0.3, 0.74, 0.76], drip),
      gloss: 1,
    };
  };
  return { share: 0.17, area: 1.1, stretch: 2.5, dab };
}

/** A mound of moss, with fallen petals. */
function moss(random: Random): Surface {
  const dab = (): Dab => {
    const [reach, angle] = [Math.sqrt(random()), 2 * Math.PI * random()];
    const [x, z] = [0.42 * reach * Math.cos(angle), 0.315 * reach * Math.sin(angle)];
    const tuft = 0.5 + 0.5 * Math.sin(31 * x + 2 * Math.sin(23 * z)) * Math.sin(37 * z);
    const isPetal = random() < 0.02;
    return {
      position: [x, SOIL_HEIGHT + 0.07 * (1 - reach * reach) + 0.018 * tuft + (isPetal ? 0.012 : 0), z],
      normal: unit(along([x, 0.8, z], anyDirection(random), 0.35)),
      grain: anyDirection(random),
      color: isPetal ? [1, 0.78, 0.85] : mix([0.2, 0.36, 0.14], [0.55, 0.72, 0.26], 0.7 * tuft + 0.3 * random()),
      gloss: 0.05,
    };
  };
  return { share: 0.1, area: 0.6, stretch: 1.6, dab };
}

/** A trunk that winds upwards, and boughs that fork towards the places where blossom will be. */
function grow(random: Random): { twigs: Twig[]; tips: Vec3[] } {
  const twigs: Twig[] = [];
  const tips: Vec3[] = [];
  const trunkAt = (rise: number): Vec3 => [
    0.15 * Math.sin(6.5 * rise) * (1 - 0.4 * rise) - 0.06,
    SOIL_HEIGHT + 0.03 + 0.85 * rise,
    0.06 * Math.sin(5 * rise + 2),
  ];
  const trunkRadius = (rise: number): number => 0.012 + 0.05 * (1 - rise) + 0.06 * Math.exp(-16 * rise);
  for (let step = 0; step < 48; step++) {
    twigs.push({ from: trunkAt(step / 48), to: trunkAt((step + 1) / 48), radius: trunkRadius(step / 48) });
  }

  function branch(start: Vec3, way: Vec3, length: number, radius: number, forks: number): void {
    let [from, heading] = [start, way];
    for (let step = 0; step < 4; step++) {
      heading = unit(along([heading[0], 0.7 * heading[1] + 0.06, heading[2]], anyDirection(random), 0.3));
      const to = along(from, heading, length / 4);
      twigs.push({ from, to, radius: radius * (1 - 0.08 * step) });
      from = to;
    }
    if (forks === 0) tips.push(from);
    for (let fork = 0; fork < 3 && forks > 0; fork++) {
      branch(from, unit(along(heading, anyDirection(random), 1.1)), 0.58 * length, 0.55 * radius, forks - 1);
    }
  }
  for (const [index, rise] of [0.36, 0.5, 0.6, 0.7, 0.79, 0.88, 0.95, 1].entries()) {
    const way: Vec3 = [Math.cos(2.6 * index), 0.2, 0.8 * Math.sin(2.6 * index)];
    branch(trunkAt(rise), way, 0.44 - 0.27 * rise, 0.55 * trunkRadius(rise), 2);
  }
  return { twigs, tips };
}

function bark(twigs: Twig[], random: Random): Surface {
  // Each twig is listed as often as its area deserves.
  const byArea = twigs.flatMap((twig) =>
    Array<Twig>(Math.ceil(2e4 * twig.radius * vec3.distance(twig.from, twig.to))).fill(twig),
  );
  const dab = (): Dab => {
    const { from, to, radius } = byArea[Math.floor(random() * byArea.length)];
    const grain = unit(along(to, from, -1));
    const normal = unit(vec3.cross(zero(), grain, anyDirection(random)) as Vec3);
    const color = mix([0.27, 0.19, 0.16], [0.56, 0.43, 0.34], random() ** 2);
    return { position: along(mix(from, to, random()), normal, radius), normal, grain, color, gloss: 0.1 };
  };
  return { share: 0.18, area: 0.45, stretch: 4, dab };
}

/** Clusters of petals: pale where they face the sky, and deep pink beneath. */
function blossom(tips: Vec3[], random: Random): Surface {
  const clusters = tips.flatMap((tip) =>
    Array.from({ length: 12 }, () => {
      const [x, y, z] = anyDirection(random);
      return { center: along(tip, [x, 0.5 * y + 0.2, z], 0.09 * Math.sqrt(random())), paleness: 0.3 * random() };
    }),
  );
  const dab = (): Dab => {
    const { center, paleness } = clusters[Math.floor(random() * clusters.length)];
    const outward = anyDirection(random);
    const pale = Math.min(1, 0.4 + 0.36 * outward[1] + paleness + 0.1 * random());
    return {
      position: along(center, outward, 0.016 + 0.01 * random()),
      normal: unit(along(outward, anyDirection(random), 0.5)),
      grain: UP,
      color: shaded(mix([0.88, 0.36, 0.56], [1, 0.9, 0.93], pale), 1.08),
      gloss: 0.15,
    };
  };
  return { share: 0.55, area: 2, stretch: 1.4, dab };
}

/** A cherry tree in blossom, in a glazed pot. It is about 1.2 m tall. */
export function bonsai(random: Random): Surface[] {
  const { twigs, tips } = grow(random);
  return [pot(random), moss(random), bark(twigs, random), blossom(tips, random)];
}
