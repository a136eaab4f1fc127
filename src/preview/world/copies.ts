import { mat4 } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import type { Bounds } from '../../core/geometry.ts';
import { boundsUnder, emptyBounds } from '../../data/model/bounds.ts';
import type { Model, ModelNode } from '../../data/model/model.ts';
import { identityMatrix } from '../../data/model/nodes.ts';
import type { SceneMesh } from '../../render/scene.ts';
import { needsCulling } from '../model/back-faces.ts';
import { type MergedGeometry, mergeGeometry } from '../model/merge.ts';

/** Up to here a world is baked into one mesh, which can be cut open triangle by triangle. */
const MOST_BAKED_TRIANGLES = 200_000;
const LEAST_COPIES = 8;

/** A mesh that is drawn once for each matrix in its `transform`. */
export interface Copies extends SceneMesh {
  transform: Float32Array;
}

const isMirrored = ({ world }: ModelNode): boolean => mat4.determinant(world) < 0;

/** The indices of nodes that look alike, those that would cost the most to bake first. */
function repeatedNodes({ nodes, meshes }: Model): number[][] {
  const groups = new Map<string, number[]>();
  const trianglesOf = ({ mesh, hidden }: ModelNode): number =>
    mesh === undefined || hidden ? 0 : meshes[mesh].indices.length / 3;
  let baked = 0;
  for (const [index, node] of nodes.entries()) {
    baked += trianglesOf(node);
    if (trianglesOf(node) === 0 || node.skin || node.shapeWeights) continue;
    cached(groups, `${node.mesh} ${node.materials.join()} ${isMirrored(node)}`, () => []).push(index);
  }
  const costOf = (group: number[]): number => (group.length - 1) * trianglesOf(nodes[group[0]]);
  return [...groups.values()]
    .sort((first, second) => costOf(second) - costOf(first))
    .filter((group) => {
      if (baked <= MOST_BAKED_TRIANGLES || group.length < LEAST_COPIES) return false;
      baked -= costOf(group);
      return true;
    });
}

/** A mirror goes into the mesh itself, since one draw can wind its faces only one way. */
function geometryOfCopies(model: Model, group: ModelNode[]): MergedGeometry {
  const world = identityMatrix();
  world[0] = isMirrored(group[0]) ? -1 : 1;
  const transform = new Float32Array(group.length * 16);
  for (const [index, node] of group.entries()) {
    transform.set(node.world, index * 16);
    for (let row = 0; row < 3; row++) transform[index * 16 + row] *= world[0];
  }
  return { ...mergeGeometry(model, [{ ...group[0], world }], needsCulling), transform };
}

/** A world as one baked geometry, followed by one for each mesh that it repeats too often to bake. */
export function worldGeometries(model: Model): MergedGeometry[] {
  const groups = repeatedNodes(model);
  const isRepeated = new Uint8Array(model.nodes.length);
  for (const group of groups) for (const index of group) isRepeated[index] = 1;
  const single = model.nodes.filter((node, index) => node.mesh !== undefined && !isRepeated[index]);
  const copies = groups.map((group) =>
    geometryOfCopies(
      model,
      group.map((index) => model.nodes[index]),
    ),
  );
  return [mergeGeometry(model, single, needsCulling), ...copies];
}

export const countOf = ({ transform }: Copies): number => transform.length / 16;

export const matrixOf = ({ transform }: Copies, copy: number): Float32Array =>
  transform.subarray(copy * 16, copy * 16 + 16);

/** Each copy's three minima and three maxima. */
const boxes = new WeakMap<Copies, Float32Array>();

function measure(copies: Copies): Float32Array {
  const numbers = new Float32Array(countOf(copies) * 6);
  const box = emptyBounds();
  for (let copy = 0; copy < countOf(copies); copy++) {
    boundsUnder(copies.positions, matrixOf(copies, copy), box);
    for (let axis = 0; axis < 3; axis++) {
      numbers[copy * 6 + axis] = box.min[axis];
      numbers[copy * 6 + axis + 3] = box.max[axis];
    }
  }
  return numbers;
}

/** Calls `visit` with where each copy stands. One box serves them all, so it must not be kept. */
export function forEachBox(copies: Copies, visit: (box: Bounds, copy: number) => void): void {
  const numbers = cached(boxes, copies, () => measure(copies));
  const box = emptyBounds();
  for (let copy = 0; copy < countOf(copies); copy++) {
    for (let axis = 0; axis < 3; axis++) {
      box.min[axis] = numbers[copy * 6 + axis];
      box.max[axis] = numbers[copy * 6 + axis + 3];
    }
    visit(box, copy);
  }
}

export function someCopies(copies: Copies, isWanted: (box: Bounds, copy: number) => boolean): Copies {
  const wanted: number[] = [];
  forEachBox(copies, (box, copy) => isWanted(box, copy) && wanted.push(copy));
  if (wanted.length === countOf(copies)) return copies;
  const transform = new Float32Array(wanted.length * 16);
  for (let at = 0; at < transform.length; at++) transform[at] = copies.transform[wanted[at >> 4] * 16 + (at & 15)];
  return { ...copies, transform };
}
