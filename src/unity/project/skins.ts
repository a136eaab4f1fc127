import { cached } from '../../core/cached.ts';
import { inverseBindOf } from '../../data/model/bake.ts';
import type { Matrix, Skin } from '../../data/model/model.ts';
import { identityMatrix, invertMatrix, matrixOf, multiplyMatrices } from '../../data/model/nodes.ts';
import type { MeshAsset } from './assets.ts';
import type { GameObject } from './hierarchy.ts';
import type { ImportedModel } from './imported-model.ts';

/** Where each of a model's nodes stands as Unity imports it. */
function restMatrices({ hierarchy, model }: ImportedModel): Matrix[] {
  const matrices: Matrix[] = [];
  for (const object of hierarchy.objects) {
    matrices.push(multiplyMatrices(matrices[object.parent] ?? identityMatrix(), matrixOf(object)));
  }
  return matrices.slice(matrices.length - model.nodes.length);
}

/** Binds skinned renderers to their bones. */
export class SkinBinder {
  readonly #rests = new Map<ImportedModel, Matrix[]>();
  readonly #binds = new Map<Skin, Float32Array>();

  /** `nodeOf` gives each object's index among the nodes. */
  constructor(
    private readonly objects: GameObject[],
    private readonly nodeOf: Int32Array,
  ) {}

  /** Undefined where the mesh is drawn as it is, at its object. */
  bind({ renderer, bones }: GameObject, { origin, inverseBinds }: MeshAsset): Skin | undefined {
    if (renderer !== 'skinned' || bones.every((bone) => bone < 0)) return undefined;
    const nodeOf = (bone = -1): number => this.nodeOf[bone] ?? -1;
    if (inverseBinds?.length) {
      const joints = Array.from({ length: inverseBinds.length / 16 }, (_, joint) => nodeOf(bones[joint]));
      return { joints, inverseBinds, trusted: true };
    }
    const skin = origin?.imported.model.nodes[origin.node].skin;
    if (!origin || !skin) return undefined;
    // Unity may drop or reorder bones, and people rename them, so names come first and order second.
    const names = skin.joints.map((joint) => origin.imported.model.nodes[joint]?.name);
    const byName = new Map(bones.map((bone) => [this.objects[bone]?.name, bone]));
    const boneOf = (name: string, joint: number): number | undefined => {
      if (this.objects[bones[joint]]?.name === name) return bones[joint];
      return byName.get(name) ?? (bones.length === names.length ? bones[joint] : undefined);
    };
    return {
      joints: names.map((name, joint) => nodeOf(boneOf(name, joint))),
      inverseBinds: cached(this.#binds, skin, () => this.#inverseBinds(skin, origin.imported, origin.node)),
      trusted: true,
    };
  }

  /** FBX bind data is often wrong, so there a bone moves the mesh only by how far it has left its rest. */
  #inverseBinds(skin: Skin, imported: ImportedModel, meshNode: number): Float32Array {
    const rest = cached(this.#rests, imported, () => restMatrices(imported));
    const binds = new Float32Array(skin.joints.length * 16);
    for (const [index, joint] of skin.joints.entries()) {
      const bind = skin.trusted
        ? multiplyMatrices(imported.meshMatrix, inverseBindOf(skin, index))
        : multiplyMatrices(invertMatrix(rest[joint] ?? rest[meshNode]), rest[meshNode], imported.meshMatrix);
      binds.set(bind, index * 16);
    }
    return binds;
  }
}
