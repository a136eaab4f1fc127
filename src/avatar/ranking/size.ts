import { vec3 } from 'gl-matrix';
import type { Bounds, Vec3 } from '../../core/geometry.ts';
import { bakeMesh, transformMesh } from '../../data/model/bake.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import type { Mesh, Model, ModelNode } from '../../data/model/model.ts';
import { invertMatrix, multiplyMatrices } from '../../data/model/nodes.ts';
import type { DeclaredBox } from './census.ts';

export const sizeOf = (bounds: Bounds | null): Vec3 =>
  (bounds ? vec3.subtract([0, 0, 0], bounds.max, bounds.min) : [0, 0, 0]) as Vec3;

function placed(model: Model, node: ModelNode, mesh: number): Mesh {
  return bakeMesh(model, node, { ...model.meshes[mesh], normals: undefined, tangents: undefined });
}

function cornersOf({ frame, numbers }: DeclaredBox, model: Model, drawn: () => Mesh): Float32Array {
  const { world } = model.nodes[frame];
  let own: number[] = [];
  if (numbers.includes(undefined)) {
    const { min, max } = boundsOf([transformMesh(drawn(), invertMatrix(world)).positions]);
    const [x, y, z] = vec3.lerp([], min, max, 0.5);
    own = [-x, y, z, ...sizeOf({ min, max }).map((side) => side / 2)];
  }
  const [x, y, z, ...halves] = numbers.map((number, at) => number ?? own[at]);
  const corner = (bits: number): number[] =>
    [-x, y, z].map((middle, axis) => middle + halves[axis] * ((bits >> axis) & 1 ? 1 : -1));
  return Float32Array.from(
    [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) => [...vec3.transformMat4([], corner(bits), world)]),
  );
}

/** The box around every mesh, hidden ones too. Where one has a box in `declared`, that stands for it. */
export function measureBounds(model: Model, declared?: Map<number, DeclaredBox>): Bounds | null {
  function* positionLists(): Generator<Float32Array> {
    for (const [index, node] of model.nodes.entries()) {
      const { mesh } = node;
      if (mesh === undefined) continue;
      const box = declared?.get(index);
      yield box ? cornersOf(box, model, () => placed(model, node, mesh)) : placed(model, node, mesh).positions;
    }
  }
  const bounds = boundsOf(positionLists());
  return bounds.min[0] <= bounds.max[0] ? bounds : null;
}

/** The size of `model`, given the box of the same model before it was stood upright. */
export function uprightSize(model: Model, unturned: Model, bounds: Bounds | null): Vec3 {
  const turn = multiplyMatrices(model.root, invertMatrix(unturned.root));
  // A turn from axis to axis only swaps the box's sides, which saves skinning every mesh again.
  if (!turn.every((value) => Math.abs(value - Math.round(value)) < 1e-9)) return sizeOf(measureBounds(model));
  return [...vec3.transformMat4([], sizeOf(bounds), turn.map(Math.round))].map(Math.abs) as Vec3;
}

/** VRChat's box for an avatar also holds its origin. */
export const withOrigin = (bounds: Bounds | null): Bounds =>
  boundsOf([Float32Array.of(0, 0, 0, ...(bounds?.min ?? []), ...(bounds?.max ?? []))]);
