import { mat4 } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import type { Bounds } from '../../core/geometry.ts';
import { boundsUnder } from '../../data/model/bounds.ts';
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

/** Groups of nodes that look alike, those that would cost the most to bake first. */
function repeatedNodes({ nodes, meshes }: Model): ModelNode[][] {
  const groups = new Map<string, ModelNode[]>();
  const trianglesOf = ({ mesh, hidden }: ModelNode): number =>
    mesh === undefined || hidden ? 0 : meshes[mesh].indices.length / 3;
  let baked = 0;
  for (const node of nodes) {
    baked += trianglesOf(node);
    if (trianglesOf(node) === 0 || node.skin || node.shapeWeights) continue;
    cached(groups, `${node.mesh} ${node.materials.join()} ${isMirrored(node)}`, () => []).push(node);
  }
  const costOf = (group: ModelNode[]): number => (group.length - 1) * trianglesOf(group[0]);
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
  const repeated = new Set(groups.flat());
  const single = model.nodes.filter((node) => !repeated.has(node));
  return [mergeGeometry(model, single, needsCulling), ...groups.map((group) => geometryOfCopies(model, group))];
}

const boxes = new WeakMap<Copies, Bounds[]>();

export const matrixOf = ({ transform }: Copies, copy: number): Float32Array =>
  transform.subarray(copy * 16, copy * 16 + 16);

/** Where each copy stands. */
export function boxesOf(copies: Copies): Bounds[] {
  if (!boxes.has(copies)) {
    const length = copies.transform.length / 16;
    boxes.set(
      copies,
      Array.from({ length }, (_, copy) => boundsUnder(copies.positions, matrixOf(copies, copy))),
    );
  }
  return boxes.get(copies) as Bounds[];
}

export function someCopies(copies: Copies, isWanted: (box: Bounds, copy: number) => boolean): Copies {
  const transform = new Float32Array(copies.transform.length);
  let count = 0;
  for (const [copy, box] of boxesOf(copies).entries())
    if (isWanted(box, copy)) transform.set(matrixOf(copies, copy), 16 * count++);
  return { ...copies, transform: transform.slice(0, count * 16) };
}
