import { AssetError } from '../../core/errors.ts';
import { indicesFit } from '../../kernels/mesh-codecs.ts';

/** The most that Unity's 16-bit indices allow. Neither the importer nor UnityMesh asks for wider ones. */
export const MAX_VERTICES = 65535;

/**
 * A mesh as Unity holds it: left-handed, with clockwise front faces and the UV origin at the bottom left.
 * An attribute that it lacks is empty.
 */
export interface UnityMesh {
  positions: Float32Array;
  normals: Float32Array;
  /** x, y, z and the bitangent's sign. */
  tangents: Float32Array;
  uv0: Float32Array;
  uv1: Float32Array;
  /** Red, green, blue and alpha. */
  colors: Uint8Array;
  /** Eight words a vertex: four bone indices, then the bits of four float weights. */
  boneWeights: Uint32Array;
  /** A column-major 4 x 4 matrix for each bone. */
  bindPoses: Float32Array;
  /** The triangles of each submesh in turn. */
  indices: Uint32Array;
  /** Each submesh's number of indices. */
  submeshes: number[];
}

/** The numbers that each attribute has for a vertex. */
export const WIDTHS = { positions: 3, normals: 3, tangents: 4, uv0: 2, uv1: 2, colors: 4, boneWeights: 8 } as const;

export type Attribute = keyof typeof WIDTHS;

export const ATTRIBUTES = Object.keys(WIDTHS) as Attribute[];

export const ARRAY_TYPES = {
  positions: Float32Array,
  normals: Float32Array,
  tangents: Float32Array,
  uv0: Float32Array,
  uv1: Float32Array,
  colors: Uint8Array,
  boneWeights: Uint32Array,
};

export function createUnityMesh(fields: Partial<UnityMesh> = {}): UnityMesh {
  const none = new Float32Array();
  return {
    positions: none,
    normals: none,
    tangents: none,
    uv0: none,
    uv1: none,
    colors: new Uint8Array(),
    boneWeights: new Uint32Array(),
    bindPoses: none,
    indices: new Uint32Array(),
    submeshes: [],
    ...fields,
  };
}

export const vertexCountOf = (mesh: UnityMesh): number => mesh.positions.length / 3;

export function damagedMesh(cause: string): AssetError {
  return new AssetError('bad-mesh', `The mesh is damaged: ${cause}. Export it again.`);
}

/** Refuses what Unity would, so that later steps can trust the mesh. */
export function checkUnityMesh(mesh: UnityMesh): UnityMesh {
  const vertices = Math.floor(vertexCountOf(mesh));
  for (const name of ATTRIBUTES) {
    const { length } = mesh[name];
    if (length > 0 && length !== vertices * WIDTHS[name]) {
      throw damagedMesh(`it has ${vertices} vertices but ${name} for ${length / WIDTHS[name]}`);
    }
  }
  if (mesh.bindPoses.length % 16 !== 0) throw damagedMesh('a bind pose is incomplete');
  if (mesh.submeshes.some((count) => count < 0 || count % 3 !== 0)) throw damagedMesh('a triangle is incomplete');
  if (mesh.submeshes.reduce((sum, count) => sum + count, 0) !== mesh.indices.length) {
    throw damagedMesh(`its submeshes do not add up to its ${mesh.indices.length} indices`);
  }
  if (!indicesFit(mesh.indices, vertices)) throw damagedMesh(`a triangle uses a vertex beyond its ${vertices}`);
  return mesh;
}
