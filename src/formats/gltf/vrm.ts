import type { GLTF } from '@gltf-transform/core';
import { type Expressions, presetOf, type ShapeBind } from '../../data/model/character.ts';
import type { Model } from '../../data/model/model.ts';
import { extensionOf } from './document.ts';
import { aboutVrm0, aboutVrm1, type VrmMeta } from './vrm-about.ts';

interface Vrm0 {
  meta?: VrmMeta;
  blendShapeMaster?: {
    blendShapeGroups?: {
      name?: string;
      presetName?: string;
      binds?: { mesh: number; index: number; weight: number }[];
    }[];
  };
  humanoid?: { humanBones?: { bone: string; node: number }[] };
}

type Vrm1Expressions = Record<string, { morphTargetBinds?: { node: number; index: number; weight: number }[] }>;

interface Vrm1 {
  meta?: VrmMeta;
  humanoid?: { humanBones?: Record<string, { node: number }> };
  expressions?: { preset?: Vrm1Expressions; custom?: Vrm1Expressions };
}

type NodeIndices = Map<number, number>;

/** VRM 1.0 counts a thumb's bones from the wrist, where Unity and VRM 0.x name them as a finger's. */
const thumbAsUnity = (bone: string): string =>
  bone.replace('ThumbProximal', 'ThumbIntermediate').replace('ThumbMetacarpal', 'ThumbProximal');

function humanoidOf(bones: { bone: string; node: number }[], nodeIndices: NodeIndices): Record<string, number> {
  const entries = bones.map(({ bone, node }) => [bone, nodeIndices.get(node)]);
  return Object.fromEntries(entries.filter(([, index]) => index !== undefined));
}

/** The humanoid map of a VRM 1.0, or of an animation for one. */
export function readHumanBones(vrm: Vrm1, nodeIndices: NodeIndices): Record<string, number> {
  const bones = Object.entries(vrm.humanoid?.humanBones ?? {});
  return humanoidOf(
    bones.map(([bone, entry]) => ({ bone: thumbAsUnity(bone), node: entry?.node })),
    nodeIndices,
  );
}

function bindOf(node: number | undefined, shape: number, weight: number): ShapeBind[] {
  return node !== undefined && Number.isInteger(shape) && shape >= 0 && weight >= 0
    ? [{ node, shape, weight: Number(weight) }]
    : [];
}

function expressionsOfVrm1({ expressions }: Vrm1, nodeIndices: NodeIndices): Expressions {
  return new Map(
    Object.entries({ ...expressions?.custom, ...expressions?.preset }).map(([name, expression]) => [
      name,
      (expression?.morphTargetBinds ?? []).flatMap(({ node, index, weight }) =>
        bindOf(nodeIndices.get(node), index, weight),
      ),
    ]),
  );
}

function expressionsOfVrm0({ blendShapeMaster }: Vrm0, json: GLTF.IGLTF, nodeIndices: NodeIndices): Expressions {
  const drawers = new Map(json.nodes?.map(({ mesh }, node) => [mesh, nodeIndices.get(node)]));
  return new Map(
    (blendShapeMaster?.blendShapeGroups ?? []).map(({ name, presetName, binds }) => [
      presetName && presetName !== 'unknown' ? presetOf(String(presetName)) : String(name),
      (binds ?? []).flatMap(({ mesh, index, weight }) => bindOf(drawers.get(mesh), index, weight / 100)),
    ]),
  );
}

/** What a VRM adds to its glTF. `nodeIndices` takes the file's node numbers to the model's. */
export function readVrm(
  json: GLTF.IGLTF,
  nodeIndices: NodeIndices,
): Pick<Model, 'humanoid' | 'facing' | 'expressions' | 'about'> {
  const current = extensionOf<Vrm1>(json, 'VRMC_vrm');
  if (current) {
    return {
      humanoid: readHumanBones(current, nodeIndices),
      facing: [0, 0, 1],
      expressions: expressionsOfVrm1(current, nodeIndices),
      about: current.meta && aboutVrm1(current.meta),
    };
  }
  const old = extensionOf<Vrm0>(json, 'VRM');
  if (!old) return {};
  return {
    humanoid: humanoidOf(old.humanoid?.humanBones ?? [], nodeIndices),
    facing: [0, 0, -1],
    expressions: expressionsOfVrm0(old, json, nodeIndices),
    about: old.meta && aboutVrm0(old.meta),
  };
}
