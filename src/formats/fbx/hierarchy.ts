import { mat4, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { checkNodeCount } from '../../data/model/limits.ts';
import type { Matrix, ModelNode } from '../../data/model/model.ts';
import { invertMatrix, multiplyMatrices, transformOf } from '../../data/model/nodes.ts';
import { damagedFbx } from './element.ts';
import type { FbxObject, FbxScene } from './objects.ts';
import { type NodeTransform, readTransform } from './transforms.ts';

/** Values of `InheritType`. The third, 1, is plain matrix multiplication. */
const SCALE_AFTER_ROTATION = 0;
const IGNORE_PARENT_SCALE = 2;

const BONE_SUBTYPES = ['LimbNode', 'Limb', 'Root'];
const MATRIX_BYTES = 128;
const NO_SCALE: Vec3 = [1, 1, 1];

/** Where a node is, and what it passes on to its children. */
interface Frame {
  local: NodeTransform;
  world: Matrix;
  /** `world` is this times `scale`. */
  unscaledWorld: mat4;
  scale: Vec3;
  /** The part of `scale` that came from above. */
  inheritedScale: Vec3;
}

export interface PlacedNode {
  index: number;
  node: ModelNode;
  pivot: Vec3;
  frame: Frame;
}

const product = (first: Vec3, second: Vec3): Vec3 => vec3.multiply([0, 0, 0], first, second) as Vec3;
const isEven = ([x, y, z]: Vec3): boolean => Math.abs(x - y) + Math.abs(x - z) <= Math.abs(x) * 1e-6;

function frameOf(object: FbxObject, parent: Frame, unit: number, world: Matrix): Frame {
  const local = readTransform(object.properties, parent.local.pivot, unit);
  const inheritance = object.properties.number('InheritType', 1);
  const special = inheritance === SCALE_AFTER_ROTATION || inheritance === IGNORE_PARENT_SCALE;
  const ignored = inheritance === IGNORE_PARENT_SCALE;
  const inheritedScale = special ? (ignored ? parent.inheritedScale : parent.scale) : NO_SCALE;
  const translation = special ? product(local.translation, parent.scale) : local.translation;
  // A plain array costs a tenth of a typed one to make.
  const unscaledWorld = mat4.fromRotationTranslation([], local.rotation, translation);
  mat4.multiply(unscaledWorld, special ? parent.unscaledWorld : parent.world, unscaledWorld);
  const scale = product(local.scale, inheritedScale);
  mat4.scale(world, unscaledWorld, scale);

  // Local transforms are to multiply plainly, so the special modes are folded into them.
  if (special && !(isEven(parent.scale) && vec3.exactEquals(inheritedScale, parent.scale))) {
    Object.assign(local, transformOf(multiplyMatrices(invertMatrix(parent.world), world)));
  }
  return { local, world, unscaledWorld, scale, inheritedScale };
}

function nodeOf(object: FbxObject, { local, world }: Frame, parent: PlacedNode | undefined): ModelNode {
  const { name, properties } = object;
  if (!Number.isFinite(mat4.frob(world))) throw damagedFbx(`the node "${name}" has an impossible transform`);
  const { translation, rotation, scale } = local;
  const node: ModelNode = { name, parent: parent?.index ?? -1, translation, rotation, scale, world, materials: [] };
  const hiddenAbove = parent?.node.hidden && properties.number('Visibility Inheritance', 1);
  if (hiddenAbove || !properties.number('Visibility', 1)) node.hidden = true;
  if (BONE_SUBTYPES.includes(object.subtype)) node.bone = true;
  return node;
}

/** Every node, parents first. One that is attached to nothing goes at the top. */
export function placeNodes(scene: FbxScene, root: Matrix, unit: number): Map<FbxObject, PlacedNode> {
  const models = scene.objects.filter((object) => object.element.name === 'Model');
  checkNodeCount(models.length);
  const children = new Map(models.map((model) => [model, model.attached('Model')]));
  const hasParent = new Set<FbxObject>();
  for (const below of children.values()) for (const child of below) hasParent.add(child);
  const tops = [...scene.root.attached('Model'), ...models].filter((model) => !hasParent.has(model));
  const origin: Frame = {
    local: { translation: [0, 0, 0], rotation: [0, 0, 0, 1], scale: NO_SCALE, pivot: [0, 0, 0] },
    world: root,
    unscaledWorld: root,
    scale: NO_SCALE,
    inheritedScale: NO_SCALE,
  };

  // A buffer for each matrix would cost more than working it out.
  const worlds = new ArrayBuffer(models.length * MATRIX_BYTES);
  const placed = new Map<FbxObject, PlacedNode>();
  const pending = tops
    .reverse()
    .map((object): [object: FbxObject, parent?: PlacedNode, lowerDetail?: boolean] => [object]);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [object, parent, lowerDetail] = next;
    if (placed.has(object)) continue;
    const frame = frameOf(
      object,
      parent?.frame ?? origin,
      unit,
      new Float64Array(worlds, placed.size * MATRIX_BYTES, 16),
    );
    const node = nodeOf(object, frame, parent);
    if (lowerDetail) node.hidden = true;
    const self = { index: placed.size, node, pivot: frame.local.pivot, frame };
    placed.set(object, self);
    const below = children.get(object) ?? [];
    for (let index = below.length - 1; index >= 0; index--) {
      pending.push([below[index], self, object.subtype === 'LodGroup' && index > 0]);
    }
  }
  if (placed.size < models.length) throw damagedFbx('a node is its own ancestor');
  return placed;
}
