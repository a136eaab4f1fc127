import { mat4 } from 'gl-matrix';
import { isUsable } from './limits.ts';
import type { Matrix, Mesh, Model, ModelNode, Transform } from './model.ts';

export function identityMatrix(): Matrix {
  const matrix = new Float64Array(16);
  mat4.identity(matrix);
  return matrix;
}

/** The product of the matrices: the last one applies first. */
export function multiplyMatrices(first: ArrayLike<number>, ...others: ArrayLike<number>[]): Matrix {
  const product = new Float64Array(first);
  for (const other of others) mat4.multiply(product, product, other as Matrix);
  return product;
}

/** The identity for a matrix that flattens space, or all but does, and so has no usable inverse. */
export function invertMatrix(matrix: Matrix): Matrix {
  const inverse = identityMatrix();
  mat4.invert(inverse, matrix);
  return inverse.every(isUsable) ? inverse : identityMatrix();
}

export function matrixOf({ translation, rotation, scale }: Transform): Matrix {
  const matrix = new Float64Array(16);
  mat4.fromRotationTranslationScale(matrix, rotation, translation, scale);
  return matrix;
}

/** The nearest translation, rotation and scale. Shear is lost, and a mirror becomes a negative X scale. */
export function transformOf(matrix: ArrayLike<number>): Transform {
  const transform: Transform = { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
  const axes = new Float64Array(matrix);
  mat4.getTranslation(transform.translation, axes);
  mat4.getScaling(transform.scale, axes);
  if (transform.scale.includes(0)) return transform;
  if (mat4.determinant(axes) < 0) transform.scale[0] *= -1;
  const [x, y, z] = transform.scale;
  mat4.scale(axes, axes, [1 / x, 1 / y, 1 / z]);
  mat4.getRotation(transform.rotation, axes);
  return transform;
}

/** Shared, so replace a node's `world` rather than change it. */
const UNPLACED = identityMatrix();

/** A node at its parent's origin, unless `fields` say otherwise. `updateWorldMatrices` then places it. */
export function createNode(fields: Partial<ModelNode> & { name: string }): ModelNode {
  return {
    parent: -1,
    translation: [0, 0, 0],
    rotation: [0, 0, 0, 1],
    scale: [1, 1, 1],
    world: UNPLACED,
    materials: [],
    ...fields,
  };
}

/** Sets each node's `world` from the local transforms. */
export function updateWorldMatrices({ nodes, root }: Pick<Model, 'nodes' | 'root'>): void {
  // One buffer holds them all: each of its own would cost several times its size, and most of this function's time.
  const worlds = new Float64Array(nodes.length * 16);
  const local = new Float64Array(16);
  for (const [index, node] of nodes.entries()) {
    mat4.fromRotationTranslationScale(local, node.rotation, node.translation, node.scale);
    node.world = worlds.subarray(index * 16, index * 16 + 16);
    mat4.multiply(node.world, node.parent < 0 ? root : nodes[node.parent].world, local);
  }
}

/** A model of one mesh with no materials, for formats that hold nothing else. */
export function modelOfMesh(format: string, mesh: Mesh): Model {
  const node = createNode({ name: mesh.name, mesh: 0, materials: mesh.submeshes.map(() => -1) });
  return { format, nodes: [node], meshes: [mesh], materials: [], root: identityMatrix(), metresPerUnit: 1 };
}
