import { cached } from '../../core/cached.ts';
import { AssetError } from '../../core/errors.ts';
import { expectMemory } from '../../core/expect-memory.ts';
import { allUsable, checkTriangleCount, isUsable, sizeOfInstance, zeroUnusable } from './limits.ts';
import type { BlendShape, Mesh, Model, ModelNode } from './model.ts';

/** Editors let a shape go ten times past its full weight. */
const MAX_SHAPE_WEIGHT = 100;

const mendWeight = (weight: number): number => (Math.abs(weight) <= MAX_SHAPE_WEIGHT ? weight : 0);

function mendShape(shape: BlendShape): BlendShape {
  return {
    name: shape.name,
    weight: mendWeight(shape.weight),
    load() {
      const loaded = shape.load();
      zeroUnusable(loaded.offsets);
      return loaded;
    },
  };
}

/** Exporters do write NaN for a collapsed face, and a zero there harms nothing. False if a position is unusable. */
function mendMesh(mesh: Mesh): boolean {
  const { positions, normals, tangents, uv0, uv1, colors, influences } = mesh;
  for (const values of [normals, tangents, uv0, uv1, colors, influences?.weights]) if (values) zeroUnusable(values);
  mesh.blendShapes = mesh.blendShapes.map(mendShape);
  return allUsable(positions);
}

/** Measured for a picture or an export of instances, which are copied out, with the GPU process's share. */
const BYTES_PER_TRIANGLE = 280;

const isPlaced = ({ world, translation, rotation, scale }: ModelNode): boolean =>
  world.every(isUsable) && translation.every(isUsable) && rotation.every(isUsable) && scale.every(isUsable);

/**
 * Zeroes the numbers that no output could use, wherever the model's form does not rest on them. Returns the nodes
 * whose place, positions or bones are past mending. Everything else can then be trusted to stay finite.
 */
export function mendModel({ nodes, meshes }: Model): ModelNode[] {
  const soundMeshes = new Map<Mesh, boolean>();
  let size = 0;
  return nodes.filter((node) => {
    if (node.mesh === undefined) return !isPlaced(node);
    const { skin } = node;
    const mesh = meshes[node.mesh];
    size += sizeOfInstance(mesh, skin);
    checkTriangleCount(size);
    expectMemory('triangles', size * BYTES_PER_TRIANGLE);
    node.shapeWeights &&= node.shapeWeights.map(mendWeight);
    const isBound =
      !skin?.trusted || (allUsable(skin.inverseBinds) && skin.joints.every((joint) => isPlaced(nodes[joint] ?? node)));
    return !(cached(soundMeshes, mesh, () => mendMesh(mesh)) && isPlaced(node) && isBound);
  });
}

/** Mends a model, and refuses it if that is not enough. */
export function checkModel(model: Model): void {
  const [broken] = mendModel(model);
  if (!broken) return;
  throw new AssetError(
    'non-finite-vertices',
    `"${broken.name}" has positions or a transform that are not numbers, or are beyond all reach, so the file is damaged. Export it again.`,
  );
}
