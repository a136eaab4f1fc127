import { mat4, quat } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import { isInvisible } from '../../data/model/invisible.ts';
import { checkTriangleCount, sizeOfInstance } from '../../data/model/limits.ts';
import type { Material, Mesh, Model, ModelNode, Submesh } from '../../data/model/model.ts';
import { createNode, identityMatrix, transformOf, updateWorldMatrices } from '../../data/model/nodes.ts';
import { mirrorTransform } from '../../formats/unity-mesh/mirror.ts';
import { needsCulling } from '../materials/back-faces.ts';
import { GREY } from '../materials/materials.ts';
import { type MeshAsset, modelMaterial, type ProjectAssets } from './assets.ts';
import { type GameObject, parentsFirst } from './hierarchy.ts';
import { SkinBinder } from './skins.ts';

/** A hierarchy as a plain model, with a node for every object. */
export interface Assembly {
  model: Model;
  /** The node where players appear, or -1. */
  spawn: number;
}

const IDENTITY = identityMatrix();

function indexIn<Item>(indices: Map<Item, number>, item: Item): number {
  return cached(indices, item, () => indices.size);
}

function nodeFor(object: GameObject, parent: number): ModelNode {
  const { translation, rotation, scale } = mirrorTransform(object);
  if (quat.length(rotation) > 0) quat.normalize(rotation, rotation);
  else quat.identity(rotation);
  return createNode({ name: object.name, parent, translation, rotation, scale });
}

class Assembler {
  readonly #nodes: ModelNode[] = [];
  readonly #meshes = new Map<Mesh, number>();
  readonly #materials = new Map<Material, number>();
  readonly #otherSided = new Map<Material, Material>();
  readonly #culled = new Map<Submesh, boolean>();
  readonly #humanoid: Record<string, number> = {};
  readonly #nodeOf: Int32Array;
  readonly #skins: SkinBinder;
  #triangles = 0;

  constructor(
    private readonly objects: GameObject[],
    private readonly assets: ProjectAssets,
    private readonly isAvatar: boolean,
  ) {
    this.#nodeOf = new Int32Array(objects.length);
    this.#skins = new SkinBinder(objects, this.#nodeOf);
  }

  async assemble(format: string): Promise<Assembly> {
    const { objects } = this;
    const { order, parents } = parentsFirst(objects);
    const inactive = new Uint8Array(objects.length);
    const gone = new Uint8Array(objects.length);
    for (const index of order) {
      const [object, parent] = [objects[index], parents[index]];
      this.#nodeOf[index] = this.#nodes.push(nodeFor(object, this.#nodeOf[parent] ?? -1)) - 1;
      inactive[index] = Number(!object.active || !!inactive[parent]);
      gone[index] = Number(object.removed || object.editorOnly || !!gone[parent]);
    }
    const present = order.filter((index) => !gone[index]);
    for (const index of present) {
      const { renderer, enabled, shadowsOnly, lowerDetail } = objects[index];
      const hidden = !!inactive[index] || !enabled || shadowsOnly || lowerDetail;
      if (renderer && (this.isAvatar || !hidden)) await this.#addRenderer(index, hidden);
    }
    const model: Model = {
      format,
      nodes: this.#nodes,
      meshes: [...this.#meshes.keys()],
      materials: [...this.#materials.keys()],
      root: IDENTITY,
      metresPerUnit: 1,
      humanoid: 'hips' in this.#humanoid ? this.#humanoid : undefined,
    };
    updateWorldMatrices(model);
    const spawn = this.#spawn([...present.filter((index) => !inactive[index]), ...present]);
    return { model, spawn: this.#nodeOf[spawn] ?? -1 };
  }

  #spawn(candidates: number[]): number {
    const { objects } = this;
    const descriptor = candidates.find((index) => objects[index].spawns);
    if (descriptor !== undefined) return objects[descriptor].spawns?.find((spawn) => spawn >= 0) ?? descriptor;
    return candidates.find((index) => objects[index].name === 'VRCWorld') ?? -1;
  }

  async #addRenderer(index: number, hidden: boolean): Promise<void> {
    const object = this.objects[index];
    const asset = object.mesh && (await this.assets.mesh(object.mesh, object.name));
    if (!asset) return;
    const materials: Material[] = [];
    for (const [slot, submesh] of asset.mesh.submeshes.entries()) {
      materials.push(this.#sided(await this.#material(object, asset, slot), asset.mesh, submesh));
    }
    let node = this.#nodes[this.#nodeOf[index]];
    const meshMatrix = asset.origin?.imported.meshMatrix;
    if (meshMatrix && !mat4.exactEquals(meshMatrix, IDENTITY)) {
      node = createNode({ name: `${object.name} (mesh)`, parent: this.#nodeOf[index], ...transformOf(meshMatrix) });
      this.#nodes.push(node);
    }
    this.#triangles += sizeOfInstance(asset.mesh);
    checkTriangleCount(this.#triangles);
    node.mesh = indexIn(this.#meshes, asset.mesh);
    node.materials = materials.map((material) => indexIn(this.#materials, material));
    node.hidden = hidden || materials.every(isInvisible);
    node.skin = this.#skins.bind(object, asset);
    const { shapeWeights } = object;
    if (shapeWeights) node.shapeWeights = asset.mesh.blendShapes.map((_, shape) => (shapeWeights[shape] ?? 0) / 100);
    if (node.skin && asset.origin && !hidden && this.isAvatar) this.#noteHumanoid(node.skin.joints, asset.origin);
  }

  async #material({ materials, name }: GameObject, { origin }: MeshAsset, slot: number): Promise<Material> {
    const link = materials[slot];
    const assigned = link && (await this.assets.material(link, name));
    if (assigned || !origin) return assigned ?? GREY;
    return modelMaterial(origin.imported, origin.imported.model.nodes[origin.node].materials[slot]) ?? GREY;
  }

  #sided(material: Material, mesh: Mesh, submesh: Submesh): Material {
    const culls = material.cullsBack !== false && cached(this.#culled, submesh, () => needsCulling(mesh, submesh));
    if (culls === !!material.cullsBack) return material;
    return cached(this.#otherSided, material, () => ({ ...material, cullsBack: culls }));
  }

  #noteHumanoid(joints: number[], { imported, node }: NonNullable<MeshAsset['origin']>): void {
    const { model, settings } = imported;
    const names = model.nodes[node].skin?.joints.map((joint) => model.nodes[joint]?.name) ?? [];
    for (const [bone, name] of Object.entries(settings.humanoid)) {
      const joint = joints[names.indexOf(name)] ?? -1;
      if (joint >= 0) this.#humanoid[bone] ??= joint;
    }
  }
}

/** An avatar also loads what is switched off, which counts for its rank. */
export function assemble(
  objects: GameObject[],
  assets: ProjectAssets,
  format: string,
  isAvatar: boolean,
): Promise<Assembly> {
  return new Assembler(objects, assets, isAvatar).assemble(format);
}
