import type { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { Bounds } from '../../core/geometry.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import { centreOf } from '../../unity/project/survey.ts';
import type { TextureDetail } from '../model/texture-need.ts';
import { type Copies, countOf, forEachBox, someCopies } from './copies.ts';

/** How far each coarser mesh may stray from the true one, as a part of its size. */
const ERRORS = [0, 1 / 256, 1 / 64, 1 / 16, 1 / 8, 1 / 4];
const UNSEEN_PIXELS = 0.6;
/** Keeps a surface's light from changing with its shape. */
const NORMAL_WEIGHTS = [0.25, 0.25, 0.25];

export type Simplifier = typeof MeshoptSimplifier;

export async function loadSimplifier(): Promise<Simplifier> {
  const { MeshoptSimplifier } = await import('meshoptimizer/simplifier');
  await MeshoptSimplifier.ready;
  return MeshoptSimplifier;
}

function coarser(copies: Copies, error: number, simplifier: Simplifier): Copies {
  const lists = copies.batches.map(({ firstIndex, indexCount, material }) => {
    const indices = copies.indices.subarray(firstIndex, firstIndex + indexCount);
    const { positions, normals } = copies;
    // A texture's seams have to stay.
    const flags = material.texture ? [] : ['Permissive' as const];
    const [fewer] = simplifier.simplifyWithAttributes(
      indices,
      positions,
      3,
      normals,
      3,
      NORMAL_WEIGHTS,
      null,
      0,
      error,
      flags,
    );
    // Many specks still add up to a colour.
    return fewer.length > 0 ? fewer : indices;
  });
  let end = 0;
  const batches = copies.batches.map((batch, index) => {
    end += lists[index].length;
    return { ...batch, firstIndex: end - lists[index].length, indexCount: lists[index].length };
  });
  return { ...copies, batches, indices: joinArrays(Uint32Array, lists) };
}

/** For one camera: each copy has no more triangles than can show. */
export function asSeen(copies: Copies, detail: TextureDetail, simplifier: Simplifier): Copies[] {
  const levelOf = (box: Bounds): number => {
    const size = Math.max(box.max[0] - box.min[0], box.max[1] - box.min[1], box.max[2] - box.min[2]);
    const pixels = size * Math.abs(detail(centreOf(box), size));
    return ERRORS.findLastIndex((error) => error === 0 || error * pixels < UNSEEN_PIXELS);
  };
  const levels = new Uint8Array(countOf(copies));
  forEachBox(copies, (box, copy) => {
    levels[copy] = levelOf(box);
  });
  return ERRORS.flatMap((error, level) => {
    if (!levels.includes(level)) return [];
    const some = someCopies(copies, (_, copy) => levels[copy] === level);
    return error === 0 ? some : coarser(some, error, simplifier);
  });
}
