import { AssetError } from '../../core/errors.ts';
import type { Mesh, Skin } from './model.ts';

/** Counting each instance. A picture of this much takes about 2 GB. */
const MAX_TRIANGLES = 30_000_000;
/** Each takes about a kilobyte. */
const MAX_NODES = 500_000;
/** Each has a 16-bit index in Unity or in a GLB. */
const MAX_PARTS = 65_535;
/** Decoding a shape takes a pass over its mesh. This is 2,000 shapes on a million vertices. */
const MAX_SHAPED_VERTICES = 2e9;
/** Three numbers of this size multiply to what a 32-bit float still holds. */
const MAX_MAGNITUDE = 1e12;

export function checkTriangleCount(triangles: number): void {
  if (triangles <= MAX_TRIANGLES) return;
  throw new AssetError('too-large', 'It has over 30 million triangles or vertices, counting each instance. Split it.');
}

export function checkPartCount(count: number, parts: 'submeshes' | 'blend shapes' | 'bones'): number {
  if (count <= MAX_PARTS) return count;
  throw new AssetError('too-large', `A mesh has ${count} ${parts}, and the limit is 65,535. Merge or split it.`);
}

/** What drawing a mesh once counts as, in triangles. A submesh, shape or bone costs at least as much as one. */
export function sizeOfInstance({ indices, positions, submeshes, blendShapes }: Mesh, skin?: Skin): number {
  if ((blendShapes.length * positions.length) / 3 > MAX_SHAPED_VERTICES) {
    throw new AssetError('too-large', "A mesh's blend shapes times its vertices come to over 2 billion. Split it.");
  }
  return Math.max(
    indices.length / 3,
    positions.length / 3,
    checkPartCount(submeshes.length, 'submeshes'),
    checkPartCount(blendShapes.length, 'blend shapes'),
    checkPartCount(skin?.joints.length ?? 0, 'bones'),
  );
}

/** False for NaN too. */
export const isUsable = (value: number): boolean => Math.abs(value) <= MAX_MAGNITUDE;

/** Where the first number from `start` on that is not usable lies, or -1. */
function findUnusable(values: Float32Array, start: number): number {
  for (let at = start; at < values.length; at++) if (!(Math.abs(values[at]) <= MAX_MAGNITUDE)) return at;
  return -1;
}

export const allUsable = (values: Float32Array): boolean => findUnusable(values, 0) < 0;

export function zeroUnusable(values: Float32Array): void {
  for (let at = findUnusable(values, 0); at >= 0; at = findUnusable(values, at)) values[at] = 0;
}

export function checkNodeCount(nodes: number): void {
  if (nodes <= MAX_NODES) return;
  throw new AssetError('too-large', 'It has over 500,000 nodes, counting each instance. Merge some, or split it.');
}
