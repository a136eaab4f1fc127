import { vec3 } from 'gl-matrix';
import type { Vec2, Vec3 } from '../../../core/geometry.ts';
import { type Part, SWATCHES } from './figure.ts';

export const SWATCHES_ACROSS = Math.ceil(Math.sqrt(SWATCHES.length));
/** Keeps mipmaps from mixing neighbouring swatches. */
export const SWATCH_MARGIN = 0.08;

/** Quads, with triangles at the ends of each part. */
export interface Surface {
  points: Vec3[];
  /** One for each point. */
  normals: Vec3[];
  uvs: Vec2[];
  polygons: { point: number; uv: number }[][];
  /** By bone: point numbers, each with its weight. */
  weights: Map<string, [point: number, weight: number][]>;
}

const mix = (from: number, to: number, share: number): number => from + (to - from) * share;
/** Rings crowd toward the ends, where the shape curves most. */
const alongAt = (ring: number): number => (1 - Math.cos(Math.PI * ring)) / 2;

/** `around` runs from the back, by the front at a half, to the back again; `ring` from 0 to 1. */
function sweep(part: Part): (around: number, ring: number) => Vec3 {
  const axis = vec3.subtract([0, 0, 0], part.to, part.from);
  const side = vec3.cross([0, 0, 0], axis, [0, 0, 1]);
  const front = vec3.cross([0, 0, 0], side, axis);
  vec3.normalize(side, side);
  vec3.normalize(front, front);
  return (around, ring) => {
    const along = alongAt(ring);
    const radius = mix(...part.radii, along) * Math.sin(Math.PI * ring) ** part.roundness;
    const point = vec3.scaleAndAdd([0, 0, 0], part.from, axis, along);
    vec3.scaleAndAdd(point, point, part.bend ?? [0, 0, 0], Math.sin(Math.PI * along));
    vec3.scaleAndAdd(point, point, side, -Math.sin(2 * Math.PI * around) * radius);
    return vec3.scaleAndAdd(point, point, front, -Math.cos(2 * Math.PI * around) * radius * (part.depth ?? 1)) as Vec3;
  };
}

function normalAt(pointAt: ReturnType<typeof sweep>, around: number, ring: number): Vec3 {
  const step = 1e-3;
  const inner = Math.min(Math.max(ring, step), 1 - 2 * step);
  const here = pointAt(around, inner);
  const normal = vec3.subtract([0, 0, 0], pointAt(around + step, inner), here);
  vec3.cross(normal, normal, vec3.subtract([0, 0, 0], pointAt(around, inner + step), here));
  return vec3.normalize(normal, normal) as Vec3;
}

function uvAt({ paint }: Part, around: number, along: number): Vec2 {
  if (paint === 'face') return [around, along];
  const swatch = SWATCHES.indexOf(paint);
  const within = (cell: number, share: number): number =>
    (cell + mix(SWATCH_MARGIN, 1 - SWATCH_MARGIN, share)) / SWATCHES_ACROSS;
  return [within(swatch % SWATCHES_ACROSS, around), within(Math.floor(swatch / SWATCHES_ACROSS), along)];
}

function addPart(surface: Surface, part: Part, triangles: number): void {
  const segments = Math.max(Math.round(Math.sqrt(triangles / 2)), 3);
  const rings = Math.max(Math.round(triangles / 2 / segments), 1) + 1;
  const firstPoint = surface.points.length;
  const firstUv = surface.uvs.length;
  const pointAt = sweep(part);
  for (let ring = 0; ring <= rings; ring++) {
    const along = alongAt(ring / rings);
    const boneAt = Math.min(Math.max(along * part.bones.length - 0.5, 0), part.bones.length - 1);
    for (let segment = 0; segment <= segments; segment++) {
      surface.uvs.push(uvAt(part, segment / segments, along));
      if (segment === segments) continue;
      for (const [index, bone] of part.bones.entries()) {
        const weight = 1 - Math.abs(index - boneAt);
        if (weight > 0) surface.weights.get(bone)?.push([surface.points.length, weight]);
      }
      surface.points.push(pointAt(segment / segments, ring / rings));
      surface.normals.push(normalAt(pointAt, segment / segments, ring / rings));
    }
  }

  const corner = (segment: number, ring: number): Surface['polygons'][number][number] => ({
    point: firstPoint + ring * segments + (segment % segments),
    uv: firstUv + ring * (segments + 1) + segment,
  });
  for (let ring = 0; ring < rings; ring++) {
    for (let segment = 0; segment < segments; segment++) {
      const quad = [
        corner(segment, ring),
        corner(segment + 1, ring),
        corner(segment + 1, ring + 1),
        corner(segment, ring + 1),
      ];
      surface.polygons.push(quad.slice(ring === 0 ? 1 : 0, ring === rings - 1 ? 3 : 4));
    }
  }
}

/** A part's share of the triangles. */
export function sizeOf(part: Part): number {
  return (
    Math.sqrt(vec3.distance(part.from, part.to) * (part.radii[0] + part.radii[1])) * (part.paint === 'face' ? 2 : 1)
  );
}

export function buildSurface(parts: Part[], trianglesPerSize: number): Surface {
  const weights: Surface['weights'] = new Map(parts.flatMap((part) => part.bones).map((bone) => [bone, []]));
  const surface: Surface = { points: [], normals: [], uvs: [], polygons: [], weights };
  for (const part of parts) addPart(surface, part, sizeOf(part) * trianglesPerSize);
  return surface;
}
