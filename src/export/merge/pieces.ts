import { srgbToLinear } from '../../core/srgb.ts';
import { bakeMesh } from '../../data/model/bake.ts';
import { isInvisible } from '../../data/model/invisible.ts';
import type { BlendShape, Material, Mesh, Model, ModelNode } from '../../data/model/model.ts';
import { withNormals } from '../../data/model/normals.ts';
import { selectVertices } from '../../data/model/select-vertices.ts';
import { separateSlots } from '../../data/model/separate-slots.ts';
import { indexListsOf } from '../../data/model/submeshes.ts';
import { withTextureUvs } from '../../data/model/texture-uvs.ts';
import { showsColors } from '../../data/model/vertex-colors.ts';

export const NO_MATERIAL: Material = { name: 'Default', color: [1, 1, 1, 1], alphaMode: 'opaque' };

/** What one node draws, in world space. Its arrays are its own, and `uv0` is where its textures are read. */
export interface Piece {
  node: ModelNode;
  mesh: Mesh & { uv0: Float32Array };
  surfaces: Surface[];
}

/** One material's part of a piece. It shares no vertex with another. */
export interface Surface {
  mesh: Piece['mesh'];
  /** As the model has it. `material` is the number of the one that is to draw it, which merging changes. */
  own: Material;
  material: number;
  indices: Uint32Array;
  firstVertex: number;
  endVertex: number;
  showsColors: boolean;
}

/** The shape's offsets in world space: how far each vertex lands from where it does without the shape. */
function placedShape(model: Model, node: ModelNode, mesh: Mesh, placed: Mesh, index: number): BlendShape {
  const shape = mesh.blendShapes[index];
  return {
    name: shape.name,
    weight: node.shapeWeights?.[index] ?? shape.weight,
    load() {
      const { vertices, offsets } = shape.load();
      const moving = selectVertices({ ...mesh, normals: undefined, tangents: undefined, blendShapes: [] }, vertices);
      moving.positions = moving.positions.map((value, at) => value + offsets[at]);
      const { positions } = bakeMesh(model, node, { ...moving, indices: new Uint32Array() });
      return {
        vertices,
        offsets: positions.map((value, at) => value - placed.positions[vertices[Math.floor(at / 3)] * 3 + (at % 3)]),
      };
    },
  };
}

/** Leaves each vertex the linear colour that its material shows, which is white where it shows none. */
function settleVertexColors(mesh: Mesh, surfaces: Surface[]): void {
  if (!surfaces.some((surface) => surface.showsColors)) mesh.colors = undefined;
  for (const surface of surfaces) {
    const own = mesh.colors?.subarray(surface.firstVertex * 4, surface.endVertex * 4);
    if (!surface.showsColors) own?.fill(1);
    else if (!surface.own.vertexColors) own?.set(own.map((value, at) => (at % 4 === 3 ? 1 : srgbToLinear(value))));
  }
}

/** All that can be seen of each mesh as it stands, with normals, and with its blend shapes not yet applied. */
export function piecesOf(model: Model): Piece[] {
  return model.nodes.flatMap((node) => {
    if (node.mesh === undefined || node.hidden) return [];
    const used = model.meshes[node.mesh].submeshes.map(
      (_, slot) => model.materials[node.materials[slot]] ?? NO_MATERIAL,
    );
    const whole = withTextureUvs(
      withNormals(model.meshes[node.mesh]),
      used.map(({ texture }) => texture),
    );
    const seen = indexListsOf(whole.indices, whole.submeshes).map((list, slot) =>
      isInvisible(used[slot]) ? new Uint32Array() : list,
    );
    const { mesh: own, vertexEnds } = separateSlots(whole, seen);
    const placed = bakeMesh(model, node, { ...own, blendShapes: [] });
    const mesh = {
      ...placed,
      uv0: placed.uv0 ?? new Float32Array((placed.positions.length / 3) * 2),
      blendShapes: own.blendShapes.map((_, index) => placedShape(model, node, own, placed, index)),
    };
    const surfaces = indexListsOf(mesh.indices, mesh.submeshes).map((indices, slot) => ({
      mesh,
      own: used[slot],
      material: node.materials[slot] ?? -1,
      indices,
      firstVertex: vertexEnds[slot - 1] ?? 0,
      endVertex: vertexEnds[slot],
      showsColors: showsColors(used[slot], mesh),
    }));
    settleVertexColors(mesh, surfaces);
    return [{ node, mesh, surfaces: surfaces.filter(({ indices }) => indices.length > 0) }];
  });
}
