import { mat4, vec3 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import { influencesOfJoints, type JointWeights } from '../../data/model/influences.ts';
import type { BlendShape, Influences, Matrix, ShapeOffsets, Skin } from '../../data/model/model.ts';
import { identityMatrix } from '../../data/model/nodes.ts';
import type { FbxElement } from './element.ts';
import type { PlacedNode } from './hierarchy.ts';
import type { FbxObject } from './objects.ts';
import { reuseScratch } from './scratch.ts';

const NO_WEIGHTS: JointWeights = { points: new Int32Array(0), strengths: new Float64Array(0) };

/** A geometry's clusters or blend shape channels, each once. */
export function deformerParts(owner: FbxObject, subtype: 'Skin' | 'BlendShape'): FbxObject[] {
  const deformers = owner.attached('Deformer', subtype);
  if (deformers.length === 0) return deformers;
  const parts = new Set<FbxObject>();
  for (const deformer of new Set(deformers)) for (const part of deformer.attached('Deformer')) parts.add(part);
  return [...parts];
}

/** The clusters' weights by control point. */
export function readInfluences(clusters: FbxObject[], pointCount: number): Influences {
  const copy = reuseScratch();
  const lists = clusters.map(({ element }) => {
    // Blender writes a cluster for every bone on every mesh, so most are empty.
    const points = element.integersOf('Indexes', copy);
    return points.length > 0 ? { points, strengths: element.doublesOf('Weights', copy) } : NO_WEIGHTS;
  });
  return influencesOfJoints(lists, pointCount);
}

/** In a file, unlike in the SDK, a cluster's `Transform` already leads from the mesh's node to the bone. */
function inverseBind(cluster: FbxElement, meshPivot: Vec3, bonePivot: Vec3, unit: number): Matrix {
  const stored = cluster.doublesOf('Transform');
  const matrix = stored.length === 16 && stored.every(Number.isFinite) ? stored.slice() : identityMatrix();
  for (let axis = 0; axis < 3; axis++) matrix[12 + axis] = matrix[12 + axis] * unit - bonePivot[axis];
  mat4.translate(matrix, matrix, meshPivot);
  return matrix;
}

/** A getter in an object literal is made in V8's old space, where it would keep the file alive until a full collection. */
export class FbxSkin implements Skin {
  readonly joints: number[];
  readonly trusted = false;
  readonly #clusters: FbxElement[];
  readonly #pivots: { mesh: Vec3; bones: Vec3[] };
  readonly #unit: number;
  #inverseBinds: Float32Array | undefined;

  constructor(clusters: FbxObject[], meshPivot: Vec3, placed: Map<FbxObject, PlacedNode>, unit: number) {
    const bones = clusters.map((cluster) => placed.get(cluster.attached('Model')[0]));
    this.joints = bones.map((bone) => bone?.index ?? -1);
    this.#clusters = clusters.map(({ element }) => element);
    this.#pivots = { mesh: meshPivot, bones: bones.map((bone) => bone?.pivot ?? [0, 0, 0]) };
    this.#unit = unit;
    Object.defineProperty(this, 'inverseBinds', OWN_GETTER);
  }

  /** Pictures never need these, and an avatar may have thousands of clusters. */
  get inverseBinds(): Float32Array {
    if (this.#inverseBinds) return this.#inverseBinds;
    const matrices = new Float32Array(this.#clusters.length * 16);
    for (const [joint, cluster] of this.#clusters.entries()) {
      matrices.set(inverseBind(cluster, this.#pivots.mesh, this.#pivots.bones[joint], this.#unit), joint * 16);
    }
    this.#inverseBinds = matrices;
    return matrices;
  }
}

/** A copy made by spreading takes only a skin's own fields. */
const OWN_GETTER = { ...Object.getOwnPropertyDescriptor(FbxSkin.prototype, 'inverseBinds'), enumerable: true };

function lazyShape(name: string, percent: number, shape: FbxElement | undefined, unit: number): BlendShape {
  function load(): ShapeOffsets {
    const points = shape?.integersOf('Indexes') ?? [];
    const stored = shape?.doublesOf('Vertices') ?? [];
    const vertices = new Uint32Array(points).subarray(0, Math.floor(stored.length / 3));
    const offsets = new Float32Array(vertices.length * 3);
    for (let at = 0; at < offsets.length; at++) {
      const offset = Math.fround(stored[at] * unit);
      if (Number.isFinite(offset)) offsets[at] = offset;
    }
    return { vertices, offsets };
  }
  return { name, weight: percent / 100, load };
}

/** Shapes over control points. Of a channel's in-between shapes only the last, at full weight, is kept. */
export function readBlendShapes(owner: FbxObject, unit: number): BlendShape[] {
  const inline = owner.element.children('Shape').map((shape) => {
    const name = String(shape.value(0));
    return lazyShape(name, owner.properties.number(name, 0), shape, unit);
  });
  return inline.concat(
    deformerParts(owner, 'BlendShape').map((channel) => {
      const stated = Number(channel.element.child('DeformPercent')?.value(0));
      const percent = channel.properties.number('DeformPercent', Number.isFinite(stated) ? stated : 0);
      const shape = channel.attached('Geometry').at(-1);
      return lazyShape(channel.name || (shape?.name ?? ''), percent, shape?.element, unit);
    }),
  );
}

/** The shape for a mesh that has been moved by `matrix`. */
export function transformShape(shape: BlendShape, matrix: Matrix): BlendShape {
  const linear = matrix.slice().fill(0, 12, 15);
  function load(): ShapeOffsets {
    const loaded = shape.load();
    for (let at = 0; at < loaded.offsets.length; at += 3) {
      const offset = loaded.offsets.subarray(at, at + 3);
      vec3.transformMat4(offset, offset, linear);
    }
    return loaded;
  }
  return { ...shape, load };
}
