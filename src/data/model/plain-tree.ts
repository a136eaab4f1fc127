import { mat4, quat, vec3 } from 'gl-matrix';
import { transformMesh } from './bake.ts';
import type { Matrix, Mesh, Model, ModelNode, Skin } from './model.ts';
import {
  createNode,
  identityMatrix,
  invertMatrix,
  multiplyMatrices,
  transformOf,
  updateWorldMatrices,
} from './nodes.ts';

/**
 * A model's nodes as Unity and glTF want them: under one root, with no change of axes above it, and each
 * placed by its translation, rotation and scale alone. Node n of the model is `nodes[n + shift]`.
 */
export interface PlainTree {
  nodes: ModelNode[];
  shift: number;
}

/** A mesh that, drawn by the rules of Unity or glTF in a plain tree, looks as it does in its model. */
export interface PlacedMesh {
  mesh: Mesh;
  /** What the vertices were moved by; absent if they were left alone. */
  moved?: Matrix;
  rig?: Rig;
}

export interface Rig {
  /** Nodes of the tree, none twice. */
  bones: number[];
  inverseBinds: Float32Array;
  /** For each joint of the model's skin, its place in `bones`. */
  boneOfJoint: number[];
  /** The bone for vertices with no weight: the mesh's own node, if any vertex needs it. */
  looseBone: number;
}

export function plainTreeOf(model: Model, rootName: string): PlainTree {
  const shift = model.nodes.filter(({ parent }) => parent < 0).length === 1 ? 0 : 1;
  const axes = transformOf(model.root);
  const nodes = model.nodes.map(({ name, parent, translation, rotation, scale }) => {
    const node = createNode({ name, parent: parent + shift, translation: [...translation], scale });
    if (quat.length(rotation) > 0) quat.normalize(node.rotation, rotation);
    if (parent < 0 && shift === 0) {
      vec3.transformMat4(node.translation, translation, model.root);
      quat.multiply(node.rotation, axes.rotation, node.rotation);
    }
    return node;
  });
  if (shift > 0) nodes.unshift(createNode({ name: rootName, ...axes }));
  updateWorldMatrices({ nodes, root: identityMatrix() });
  return { nodes, shift };
}

function moveBetween(mesh: Mesh, from: Matrix, to: Matrix): PlacedMesh {
  if (mat4.equals(from, to)) return { mesh };
  const moved = multiplyMatrices(invertMatrix(to), from);
  return { mesh: transformMesh(mesh, moved), moved };
}

/** Whether some vertex follows no joint that exists. */
export function hasLooseVertices({ influences }: Mesh, { joints }: Skin): boolean {
  if (!influences) return true;
  const { offsets, weights } = influences;
  for (let vertex = 1; vertex < offsets.length; vertex++) {
    let entry = offsets[vertex - 1];
    while (entry < offsets[vertex] && !(weights[entry] > 0)) entry++;
    if (entry === offsets[vertex]) return true;
  }
  return joints.includes(-1);
}

/**
 * Puts the mesh of the model's node `index` into `space`. The vertices make up for what the tree cannot
 * say, such as shear. Bind data that is not trusted gives way to binding the mesh where it stands.
 */
export function placeMesh(model: Model, tree: PlainTree, index: number, mesh: Mesh, space: Matrix): PlacedMesh {
  const { skin, world } = model.nodes[index];
  if (!skin || !mesh.influences) return moveBetween(mesh, world, space);

  const toWorld = skin.joints.map((joint, slot) =>
    skin.trusted && joint >= 0
      ? multiplyMatrices(model.nodes[joint].world, skin.inverseBinds.subarray(slot * 16, slot * 16 + 16))
      : world,
  );
  // In the pose that it was bound in, every joint agrees on where the mesh is.
  const standing = toWorld.find((matrix) => mat4.determinant(matrix) !== 0) ?? world;
  const placed = moveBetween(mesh, standing, space);
  const back = invertMatrix(placed.moved ?? identityMatrix());

  const binds: number[] = [];
  const places = new Map<number, number>();
  const boneOf = (joint: number, matrix: Matrix): number => {
    const bone = joint + tree.shift;
    const place = places.get(bone) ?? places.size;
    if (place === places.size) {
      places.set(bone, place);
      const bind = multiplyMatrices(invertMatrix(tree.nodes[bone].world), matrix, back);
      [bind[3], bind[7], bind[11], bind[15]] = [0, 0, 0, 1];
      binds.push(...bind);
    }
    return place;
  };
  const boneOfJoint = skin.joints.map((joint, slot) => boneOf(joint < 0 ? index : joint, toWorld[slot]));
  const looseBone = hasLooseVertices(mesh, skin) ? boneOf(index, world) : 0;
  return {
    ...placed,
    rig: { bones: [...places.keys()], inverseBinds: new Float32Array(binds), boneOfJoint, looseBone },
  };
}
