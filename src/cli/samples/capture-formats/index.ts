import { encodeSplats, type Splats } from '../../../library/splats.ts';
import { splatAttributes, splatGlbOf } from './gltf.ts';
import { ksplatOf } from './ksplat.ts';
import { compressedPlyOf, plyOf, quadPlyOf, splatVertices } from './ply.ts';
import { spzVersion4Of } from './spz.ts';

const countOf = ({ rows, shDegree }: Splats): number => rows.length / (11 + 3 * (shDegree + 1) ** 2);

/** A capture's file in each format that is read. The quads have only its count. */
export const CAPTURE_FORMATS: Record<string, (splats: Splats) => Uint8Array | Promise<Uint8Array>> = {
  ply: (splats) => encodeSplats(splats, 'ply'),
  'ply-ascii': (splats) => plyOf([splatVertices(splats)], 'ascii'),
  'ply-big-endian': (splats) => plyOf([splatVertices(splats)], 'binary_big_endian'),
  'ply-compressed': (splats) => compressedPlyOf(splats),
  'ply-quads': (splats) => quadPlyOf(countOf(splats), false),
  'ply-triangles': (splats) => quadPlyOf(countOf(splats), true),
  splat: (splats) => encodeSplats(splats, 'splat'),
  ksplat: (splats) => ksplatOf(splats, 1),
  'spz-3': (splats) => encodeSplats(splats, 'spz'),
  'spz-4': (splats) => spzVersion4Of(splats),
  sog: async (splats) => (await import('./sog.ts')).sogOf(splats, 2),
  'glb-splats': (splats) => splatGlbOf(splatAttributes(splats)),
};
