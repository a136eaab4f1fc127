import { mat4, quat } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import { isInvisible } from '../../data/model/invisible.ts';
import { checkTriangleCount, sizeOfInstance } from '../../data/model/limits.ts';
import type { Material, Mesh, Model, ModelNode, Quaternion } from '../../data/model/model.ts';
import { createNode, identityMatrix, transformOf, updateWorldMatrices } from '../../data/model/nodes.ts';
import { GREY } from '../materials/materials.ts';
import type { MeshAsset, ProjectAssets } from './assets.ts';
import { EffectFinder, type UnplacedEffect } from './effects.ts';
import { type GameObject, membersOf, parentsFirst } from './hierarchy.ts';
import type { ImportedModel } from './imported-model.ts';
import { SkinBinder } from './skins.ts';

/** An object whose mesh was found, and the node that draws it. */
export interface Renderer {
  object: GameObject;
  asset: MeshAsset;
  node: number;
  /** The object's own, which is that node's parent where the importer turns or scales the mesh. */
  ownNode: number;
}

/** A hierarchy as a plain model, with a node for every object. */
export interface Assembly {
  model: Model;
  /** The node where players appear, or -1. */
  spawn: number;
  /** Each object's node, or -1. */
  nodeOf: Int32Array;
  /** Listed only for an avatar. */
  renderers: Renderer[];
  /** A world's splats and trails, each with its object's node. */
  effects: { effect: UnplacedEffect; node: number }[];
}

/** What a renderer draws. */
interface Look {
  link: GameObject['mesh'];
  asset: MeshAsset;
  /** Indices among the model's materials. */
  materials: number[];
  isInvisible: boolean;
}

const IDENTITY = identityMatrix();
const NO_MATERIALS: number[] = [];

function indexIn<Item>(indices: Map<Item, number>, item: Item): number {
  return cached(indices, item, () => indices.size);
}

function unitOf(rotation: Quaternion): Quaternion {
  const length = quat.length(rotation);
  if (length === 1) return rotation;
  return length > 0 ? (quat.normalize(rotation.slice(), rotation) as Quaternion) : [0, 0, 0, 1];
}

function nodeFor({ name, translation, rotation, scale }: GameObject, parent: number): ModelNode {
  return createNode({ name, parent, translation, rotation: unitOf(rotation), scale, materials: NO_MATERIALS });
}

class Assembler {
  readonly #nodes: ModelNode[] = [];
  readonly #meshes = new Map<Mesh, number>();
  readonly #materials = new Map<Material, number>();
  /** By an object's list of materials, which the copies of a prefab share. */
  readonly #looks = new Map<GameObject['materials'], Look>();
  readonly #renderers: Renderer[] = [];
  readonly #rigs = new Map<ImportedModel, Record<string, number>>();
  readonly #nodeOf: Int32Array;
  readonly #effects: Assembly['effects'] = [];
  readonly #effectFinder: EffectFinder | null;
  readonly #skins: SkinBinder;
  #triangles = 0;

  constructor(
    private readonly objects: GameObject[],
    private readonly assets: ProjectAssets,
  ) {
    this.#nodeOf = new Int32Array(objects.length).fill(-1);
    this.#effectFinder = assets.purpose === 'world' ? new EffectFinder(assets.project) : null;
    this.#skins = new SkinBinder(objects, this.#nodeOf);
  }

  async assemble(format: string, root: number): Promise<Assembly> {
    const { objects } = this;
    const { order, parents } = parentsFirst(objects);
    const inactive = new Uint8Array(objects.length);
    for (const index of order) {
      const [object, parent] = [objects[index], parents[index]];
      if (root >= 0 && index !== root && !(this.#nodeOf[parent] >= 0)) continue;
      this.#nodeOf[index] = this.#nodes.push(nodeFor(object, this.#nodeOf[parent] ?? -1)) - 1;
      inactive[index] = Number(!object.active || !!inactive[parent]);
    }
    const present = membersOf(objects, root);
    for (const index of present) {
      const object = objects[index];
      const hidden = !!inactive[index] || !object.enabled || object.shadowsOnly || object.lowerDetail;
      if (!object.renderer || (hidden && this.assets.purpose === 'world')) continue;
      const known = this.#looks.get(object.materials);
      const look = known?.link === object.mesh ? known : await this.#findLook(index);
      if (look) this.#addRenderer(index, look, hidden);
    }
    const model: Model = {
      format,
      nodes: this.#nodes,
      meshes: [...this.#meshes.keys()],
      materials: [...this.#materials.keys()],
      root: IDENTITY,
      metresPerUnit: 1,
      humanoid: this.#mainRig(),
    };
    updateWorldMatrices(model);
    const spawn = this.#spawn(present.filter((index) => !inactive[index]).concat(present));
    return {
      model,
      spawn: this.#nodeOf[spawn] ?? -1,
      nodeOf: this.#nodeOf,
      renderers: this.#renderers,
      effects: this.#effects,
    };
  }

  #spawn(candidates: number[]): number {
    const { objects } = this;
    const descriptor = candidates.find((index) => objects[index].spawns);
    if (descriptor !== undefined) return objects[descriptor].spawns?.find((spawn) => spawn >= 0) ?? descriptor;
    return candidates.find((index) => objects[index].name === 'VRCWorld') ?? -1;
  }

  /** Undefined for an effect, which is noted, and where the mesh is missing. */
  async #findLook(index: number): Promise<Look | undefined> {
    const object = this.objects[index];
    const effect = this.#effectFinder?.effectOf(object);
    if (effect) return void this.#effects.push({ effect, node: this.#nodeOf[index] });
    const asset = object.mesh && (await this.assets.mesh(object.mesh, object.name));
    if (!asset) return;
    const materials: Material[] = [];
    for (const slot of asset.mesh.submeshes.keys()) materials.push(await this.#material(object, asset, slot));
    const look = {
      link: object.mesh,
      asset,
      materials: materials.map((material) => indexIn(this.#materials, material)),
      isInvisible: materials.every(isInvisible),
    };
    this.#looks.set(object.materials, look);
    return look;
  }

  #addRenderer(index: number, { asset, materials, isInvisible }: Look, hidden: boolean): void {
    const object = this.objects[index];
    const ownNode = this.#nodeOf[index];
    let at = ownNode;
    const meshMatrix = asset.origin?.imported.meshMatrix;
    if (meshMatrix && !mat4.exactEquals(meshMatrix, IDENTITY)) {
      at =
        this.#nodes.push(createNode({ name: `${object.name} (mesh)`, parent: ownNode, ...transformOf(meshMatrix) })) -
        1;
    }
    const node = this.#nodes[at];
    if (this.assets.purpose === 'avatar') this.#renderers.push({ object, asset, node: at, ownNode });
    this.#triangles += sizeOfInstance(asset.mesh);
    checkTriangleCount(this.#triangles);
    node.mesh = indexIn(this.#meshes, asset.mesh);
    node.materials = materials;
    node.hidden = hidden || isInvisible;
    node.skin = this.#skins.bind(object, asset);
    const { shapeWeights } = object;
    if (shapeWeights) node.shapeWeights = asset.mesh.blendShapes.map((_, shape) => (shapeWeights[shape] ?? 0) / 100);
    if (node.skin && asset.origin && !hidden && this.assets.purpose === 'avatar')
      this.#noteHumanoid(node.skin.joints, asset.origin);
  }

  async #material({ materials, name }: GameObject, { origin }: MeshAsset, slot: number): Promise<Material> {
    const link = materials[slot];
    const assigned = link && (await this.assets.material(link, name));
    if (assigned || !origin) return assigned ?? GREY;
    const { model, settings } = origin.imported;
    const own = model.materials[model.nodes[origin.node].materials[slot]];
    return own ? this.assets.standIn(own, settings) : GREY;
  }

  #noteHumanoid(joints: number[], { imported, node }: NonNullable<MeshAsset['origin']>): void {
    const { model, settings } = imported;
    const names = model.nodes[node].skin?.joints.map((joint) => model.nodes[joint]?.name) ?? [];
    const rig = cached(this.#rigs, imported, (): Record<string, number> => ({}));
    for (const [bone, name] of Object.entries(settings.humanoid)) {
      const joint = joints[names.indexOf(name)] ?? -1;
      if (joint >= 0) rig[bone] ??= joint;
    }
  }

  /** Outfits bring humanoid rigs of their own, which hang deeper than the body's. */
  #mainRig(): Record<string, number> | undefined {
    const depthOf = (node: number): number => {
      let depth = 0;
      for (let above = node; above >= 0; above = this.#nodes[above].parent) depth++;
      return depth;
    };
    const rigs = [...this.#rigs.values()].filter((rig) => 'hips' in rig);
    return rigs.sort((a, b) => depthOf(a.hips) - depthOf(b.hips) || Object.keys(b).length - Object.keys(a).length)[0];
  }
}

/** What lies below `root`, or everything. An avatar also loads what is switched off, which counts for its rank. */
export function assemble(objects: GameObject[], assets: ProjectAssets, format: string, root = -1): Promise<Assembly> {
  return new Assembler(objects, assets).assemble(format, root);
}
