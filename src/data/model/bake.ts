import { mat4 } from 'gl-matrix';
import type { Influences, Matrix, Mesh, Model, ModelNode, Skin } from './model.ts';
import { multiplyMatrices } from './nodes.ts';

/** What a move changes. One shape of object, with no field missing, keeps the loops below compiled. */
type Vertices = Record<'positions' | 'normals' | 'tangents', Float32Array>;

const NONE = new Float32Array();

const verticesOf = ({ positions, normals = NONE, tangents = NONE }: Mesh): Vertices => ({
  positions,
  normals,
  tangents,
});

/** Moves a run of `source`'s vertices into `target`. Normals go by the cofactors, which suit uneven scales. */
function moveVertices(
  source: Vertices,
  target: Vertices,
  first: number,
  end: number,
  matrix: Matrix,
  handedness: number,
): void {
  const xx = matrix[0];
  const xy = matrix[1];
  const xz = matrix[2];
  const yx = matrix[4];
  const yy = matrix[5];
  const yz = matrix[6];
  const zx = matrix[8];
  const zy = matrix[9];
  const zz = matrix[10];
  const { positions, normals, tangents } = source;
  const { positions: movedPositions, normals: movedNormals, tangents: movedTangents } = target;
  for (let at = first * 3; at < end * 3; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    movedPositions[at] = xx * x + yx * y + zx * z + matrix[12];
    movedPositions[at + 1] = xy * x + yy * y + zy * z + matrix[13];
    movedPositions[at + 2] = xz * x + yz * y + zz * z + matrix[14];
  }
  for (let at = first * 3; at < end * 3 && at < normals.length; at += 3) {
    const x = normals[at] * handedness;
    const y = normals[at + 1] * handedness;
    const z = normals[at + 2] * handedness;
    storeUnit(
      movedNormals,
      at,
      (yy * zz - yz * zy) * x + (zy * xz - zz * xy) * y + (xy * yz - xz * yy) * z,
      (yz * zx - yx * zz) * x + (zz * xx - zx * xz) * y + (xz * yx - xx * yz) * z,
      (yx * zy - yy * zx) * x + (zx * xy - zy * xx) * y + (xx * yy - xy * yx) * z,
    );
  }
  for (let at = first * 4; at < end * 4 && at < tangents.length; at += 4) {
    const x = tangents[at];
    const y = tangents[at + 1];
    const z = tangents[at + 2];
    storeUnit(movedTangents, at, xx * x + yx * y + zx * z, xy * x + yy * y + zy * z, xz * x + yz * y + zz * z);
    movedTangents[at + 3] = tangents[at + 3] * handedness;
  }
}

function storeUnit(target: Float32Array, at: number, x: number, y: number, z: number): void {
  const scale = 1 / (Math.sqrt(x * x + y * y + z * z) || 1);
  target[at] = x * scale;
  target[at + 1] = y * scale;
  target[at + 2] = z * scale;
}

/** `mesh` with blank arrays for what a move changes. Blend shapes are dropped, since they would not follow. */
function movedCopy(mesh: Mesh, handedness: number): Mesh {
  let { indices } = mesh;
  if (handedness < 0) {
    indices = indices.slice();
    for (let at = 0; at < indices.length; at += 3) {
      indices[at] = mesh.indices[at + 2];
      indices[at + 2] = mesh.indices[at];
    }
  }
  return {
    ...mesh,
    positions: new Float32Array(mesh.positions.length),
    normals: mesh.normals && new Float32Array(mesh.normals.length),
    tangents: mesh.tangents && new Float32Array(mesh.tangents.length),
    indices,
    blendShapes: [],
  };
}

const handednessOf = (matrix: Matrix): number => (mat4.determinant(matrix) < 0 ? -1 : 1);

/** A moved mesh whose faces still look outward, without blend shapes. The identity changes no bit. */
export function transformMesh(mesh: Mesh, matrix: Matrix): Mesh {
  if (matrix.every((value, at) => value === (at % 5 === 0 ? 1 : 0))) return { ...mesh, blendShapes: [] };
  const handedness = handednessOf(matrix);
  const moved = movedCopy(mesh, handedness);
  moveVertices(verticesOf(mesh), verticesOf(moved), 0, mesh.positions.length / 3, matrix, handedness);
  return moved;
}

function weighAlike({ offsets, joints, weights }: Influences, first: number, second: number): boolean {
  const gap = offsets[second] - offsets[first];
  if (offsets[second + 1] - offsets[first + 1] !== gap) return false;
  for (let entry = offsets[first]; entry < offsets[first + 1]; entry++) {
    if (weights[entry] !== weights[entry + gap] || joints[entry] !== joints[entry + gap]) return false;
  }
  return true;
}

/** Moves each vertex by the weighted mean of its joints' matrices. The last matrix is for those that have none. */
function skinVertices(
  source: Vertices,
  target: Vertices,
  influences: Influences,
  matrices: Float64Array,
  handedness: number,
): void {
  const { offsets, joints, weights } = influences;
  const last = matrices.length / 16 - 1;
  const unweighted = matrices.subarray(last * 16);
  const blend = new Float64Array(16);
  const count = source.positions.length / 3;
  for (let vertex = 0, end = 1; vertex < count; vertex = end++) {
    // Neighbours often have the very same weights, as all of a head has, and can then share one matrix.
    while (end < count && weighAlike(influences, vertex, end)) end++;
    let total = 0;
    for (let entry = offsets[vertex]; entry < offsets[vertex + 1]; entry++) total += weights[entry];
    for (let cell = 0; cell < 15; cell++) blend[cell] = 0;
    for (let entry = offsets[vertex]; entry < offsets[vertex + 1]; entry++) {
      if (weights[entry] === 0) continue;
      const first = Math.min(joints[entry], last) * 16;
      const share = weights[entry] / total;
      for (let cell = 0; cell < 15; cell++) blend[cell] += matrices[first + cell] * share;
    }
    moveVertices(source, target, vertex, end, total > 0 ? blend : unweighted, handedness);
  }
}

function skinMesh(
  mesh: Mesh,
  { offsets, joints, weights }: Influences,
  jointMatrices: Matrix[],
  unweighted: Matrix,
): Mesh {
  const handedness = handednessOf(jointMatrices[joints[0]] ?? unweighted);
  const moved = movedCopy(mesh, handedness);
  const matrices = new Float64Array((jointMatrices.length + 1) * 16);
  for (const [index, matrix] of [...jointMatrices, unweighted].entries()) matrices.set(matrix, index * 16);
  skinVertices(verticesOf(mesh), verticesOf(moved), { offsets, joints, weights }, matrices, handedness);
  return moved;
}

/** `mesh` with its blend shapes added at `weights`, or at their own. Only those in use are decoded. */
export function applyBlendShapes(mesh: Mesh, weights: number[] = []): Mesh {
  let { positions } = mesh;
  for (const [index, shape] of mesh.blendShapes.entries()) {
    const weight = weights[index] ?? shape.weight;
    if (weight === 0) continue;
    if (positions === mesh.positions) positions = positions.slice();
    const { vertices, offsets } = shape.load();
    for (let entry = 0; entry < vertices.length; entry++) {
      for (let axis = 0; axis < 3; axis++) positions[vertices[entry] * 3 + axis] += offsets[entry * 3 + axis] * weight;
    }
  }
  return { ...mesh, positions, blendShapes: [] };
}

/** From a skinned node's mesh to the world, for the vertices that follow the skin's joint `index`. */
export function jointMatrixOf({ nodes }: Model, node: ModelNode, skin: Skin, index: number): Matrix {
  const joint = skin.joints[index];
  return skin.trusted && joint >= 0 ? multiplyMatrices(nodes[joint].world, inverseBindOf(skin, index)) : node.world;
}

export const inverseBindOf = ({ inverseBinds }: Skin, index: number): Float32Array =>
  inverseBinds.subarray(index * 16, index * 16 + 16);

/** A node's mesh in world space, shaped and, where its bind data is trusted, skinned. */
export function bakeMesh(model: Model, node: ModelNode, mesh: Mesh): Mesh {
  const shaped = applyBlendShapes(mesh, node.shapeWeights);
  const { skin } = node;
  if (!skin?.trusted || !mesh.influences) return transformMesh(shaped, node.world);
  const jointMatrices = skin.joints.map((_, index) => jointMatrixOf(model, node, skin, index));
  return skinMesh(shaped, mesh.influences, jointMatrices, node.world);
}

export interface DrawnMesh {
  node: ModelNode;
  mesh: Mesh;
}

/** Every mesh that is drawn, in world space. */
export function bakeModel(model: Model): DrawnMesh[] {
  return model.nodes.flatMap((node) =>
    node.mesh === undefined || node.hidden ? [] : [{ node, mesh: bakeMesh(model, node, model.meshes[node.mesh]) }],
  );
}
