import { areasOf } from '../data/model/areas.ts';
import type { Mesh, Model, ModelNode } from '../data/model/model.ts';
import { indexListsOf } from '../data/model/submeshes.ts';

/**
 * Beside its position, each vertex has a normal, a UV, a colour, and where its bones and its blend shapes take it.
 * All but the normal and the colour are in the model's own size, so that an error in one is a distance on it.
 */
export const WEIGHTS = [0.15, 0.15, 0.15, 3, 3, 0.05, 0.05, 0.05, 0.1, 0.1, 0.1, 1, 1, 1];
export const [UV, COLOR, BONES, SHAPES] = [3, 5, 8, 11];

const STRIDE = WEIGHTS.length;

function copy(
  values: Float32Array | undefined,
  width: number,
  count: number,
  into: Float32Array,
  offset: number,
): void {
  for (let vertex = 0; values && vertex < values.length / width; vertex++) {
    for (let part = 0; part < count; part++) into[vertex * STRIDE + offset + part] = values[vertex * width + part] || 0;
  }
}

function addUvs(mesh: Mesh, vertexEnds: number[], size: number, into: Float32Array): void {
  copy(mesh.uv0, 2, 2, into, UV);
  for (const [slot, list] of indexListsOf(mesh.indices, mesh.submeshes).entries()) {
    const { area, uvArea } = areasOf(mesh, list);
    // A flat colour's UVs are one point, which must still tell it from its neighbour's.
    const scale = uvArea > 0 ? Math.min(Math.sqrt(area / uvArea) / size, 4) : 1;
    for (let at = (vertexEnds[slot - 1] ?? 0) * STRIDE + UV; at < vertexEnds[slot] * STRIDE; at += STRIDE) {
      into[at] *= scale;
      into[at + 1] *= scale;
    }
  }
}

/** The mean place of a vertex's bones changes where the skin bends, and nowhere else. */
function addBones(model: Model, { skin }: ModelNode, { influences }: Mesh, size: number, into: Float32Array): void {
  if (!skin || !influences) return;
  const { offsets, joints, weights } = influences;
  for (let vertex = 0; vertex + 1 < offsets.length; vertex++) {
    for (let entry = offsets[vertex]; entry < offsets[vertex + 1]; entry++) {
      const world = model.nodes[skin.joints[joints[entry]]]?.world;
      for (let axis = 0; world && axis < 3; axis++)
        into[vertex * STRIDE + BONES + axis] += (world[12 + axis] * weights[entry]) / size || 0;
    }
  }
}

/** The farthest that any shape moves a vertex, along each axis. */
function addShapes({ blendShapes }: Mesh, scale: number, into: Float32Array): void {
  for (const shape of blendShapes) {
    const { vertices, offsets } = shape.load();
    for (let entry = 0; entry < offsets.length; entry++) {
      const at = vertices[Math.floor(entry / 3)] * STRIDE + SHAPES + (entry % 3);
      if (Math.abs(offsets[entry] * scale) > Math.abs(into[at])) into[at] = offsets[entry] * scale;
    }
  }
}

/** `own` is the node's mesh with a run of vertices for each submesh, and `placed` the same in the world. */
export function attributesOf(
  model: Model,
  node: ModelNode,
  own: Mesh,
  placed: Mesh,
  vertexEnds: number[],
  size: number,
): Float32Array {
  const attributes = new Float32Array((own.positions.length / 3) * STRIDE);
  copy(placed.normals, 3, 3, attributes, 0);
  copy(placed.colors, 4, 3, attributes, COLOR);
  addUvs(placed, vertexEnds, size, attributes);
  addBones(model, node, own, size, attributes);
  addShapes(own, Math.hypot(...node.world.subarray(0, 3)) / size, attributes);
  return attributes;
}
