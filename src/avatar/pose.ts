import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../core/geometry.ts';
import type { Matrix, Model, ModelNode, Skin, Transform } from '../data/model/model.ts';
import { invertMatrix, matrixOf, multiplyMatrices } from '../data/model/nodes.ts';
import { noSuchName } from './no-such-name.ts';
import type { AvatarOptions } from './options.ts';
import { bonesOf } from './skeleton.ts';

/** New local transforms, by node index. */
export type Pose = Map<number, Transform>;

/** Whether `name` fits a pattern whose only wildcard is `*`. */
function fits(name: string, pattern: string): boolean {
  const [first, ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return name === first;
  let at = name.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = at < 0 ? -1 : name.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && name.length - last.length >= at && name.endsWith(last);
}

function stretchRules(option: AvatarOptions['stretch'] = []): [hinge: string, factor: number][] {
  if (typeof option !== 'string' && !Array.isArray(option)) return Object.entries(option);
  return [option].flat().map((rule) => {
    const colon = rule.lastIndexOf(':');
    return [rule.slice(0, colon), Number(rule.slice(colon + 1))];
  });
}

/** `pose` with each bone strictly below a hinge moved away from its parent. The last matching rule wins. */
export function withStretch(model: Model, pose: Pose, option: AvatarOptions['stretch']): Pose {
  const { nodes } = model;
  const bones = bonesOf(model);
  const isJoint = (index: number): boolean => bones.has(index) || nodes[index].mesh === undefined;
  const stretched = new Map(pose);
  for (const [hinge, factor] of stretchRules(option)) {
    const isHinge = nodes.map(({ name }, index) => isJoint(index) && fits(name, hinge));
    if (!isHinge.includes(true)) {
      throw noSuchName(
        'bone',
        hinge,
        nodes.filter((_, index) => isJoint(index)).map(({ name }) => name),
      );
    }
    const isBelow: boolean[] = [];
    for (const [index, node] of nodes.entries()) {
      isBelow.push(node.parent >= 0 && (isHinge[node.parent] || isBelow[node.parent]));
      if (!isBelow[index] || !isJoint(index)) continue;
      const { translation, rotation, scale } = pose.get(index) ?? node;
      stretched.set(index, { translation: vec3.scale([0, 0, 0], translation, factor) as Vec3, rotation, scale });
    }
  }
  return stretched;
}

/** A skin that leaves every vertex where it is drawn at rest, whatever the file's own bind data says. */
function skinAtRest(skin: Skin, meshToWorld: Matrix, nodes: ModelNode[]): Skin {
  const inverseBinds = new Float32Array(skin.joints.length * 16);
  for (const [index, joint] of skin.joints.entries()) {
    const jointToWorld = joint < 0 ? meshToWorld : nodes[joint].world;
    inverseBinds.set(multiplyMatrices(invertMatrix(jointToWorld), meshToWorld), index * 16);
  }
  return { joints: skin.joints, inverseBinds, trusted: true };
}

/** The model moved by the difference between `pose` and its own. What the pose does not reach stays as it is. */
export function applyPose(model: Model, pose: Pose): Model {
  if (pose.size === 0) return model;
  const nodes: ModelNode[] = [];
  for (const [index, node] of model.nodes.entries()) {
    const local = pose.get(index);
    const [restParent, parent] = [model.nodes, nodes].map((list) => list[node.parent]?.world ?? model.root);
    if (!local && parent === restParent) nodes.push(node);
    else {
      // FBX has ways to inherit scale that a local transform does not tell, so the rest matrix is carried along.
      const restInverse = invertMatrix(multiplyMatrices(restParent, matrixOf(node)));
      nodes.push({
        ...node,
        ...local,
        world: multiplyMatrices(parent, matrixOf(local ?? node), restInverse, node.world),
      });
    }
  }
  const rebind = (node: ModelNode, index: number): ModelNode =>
    node.skin && !node.skin.trusted
      ? { ...node, skin: skinAtRest(node.skin, model.nodes[index].world, model.nodes) }
      : node;
  return { ...model, nodes: nodes.map(rebind) };
}
