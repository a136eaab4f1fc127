import type { Vec3 } from '../../core/geometry.ts';
import type { About, Expressions } from './character.ts';
import type { Material } from './material.ts';
import type { Wire } from './wire.ts';

export type { Color } from './color.ts';
export type { ImageSource, Material, TextureUse, Wrap } from './material.ts';

/**
 * Every model format loads as this plain data: right-handed, in metres, with counter-clockwise front
 * faces and the UV origin at the bottom left. Unity's data differs only by a mirror in X.
 */
export interface Model {
  /** Such as `fbx`, `obj`, `gltf` or `vrm`. */
  format: string;
  /** Parents come before their children. There may be several at the top. */
  nodes: ModelNode[];
  meshes: Mesh[];
  materials: Material[];
  /** Turns the file's declared axes to Y up and +Z front. It lies above the top nodes, and has no scale. */
  root: Matrix;
  /** The file's unit, which positions and translations have already been multiplied by. */
  metresPerUnit: number;
  /** Node indices by the bone names of VRM and Unity, in camel case: `hips`, `head`, `leftUpperLeg`. */
  humanoid?: Record<string, number>;
  /** The way that the format says an avatar faces, in world space. */
  facing?: Vec3;
  expressions?: Expressions;
  about?: About;
  /** Points and lines, which only pictures show. */
  wires?: Wire[];
}

export type Quaternion = [x: number, y: number, z: number, w: number];
/** 4 x 4, column-major, as gl-matrix takes it. */
export type Matrix = Float64Array;

export interface Transform {
  translation: Vec3;
  rotation: Quaternion;
  scale: Vec3;
}

/** Nodes may share their arrays, even with another model's, so replace an array to change it. */
export interface ModelNode extends Transform {
  name: string;
  /** An index into `nodes`, or -1 at the top. */
  parent: number;
  /** From the node's space to the world's, `root` included. */
  world: Matrix;
  /** An index into `meshes`. Several nodes may draw one mesh. */
  mesh?: number;
  /** For each of the mesh's submeshes, an index into the model's `materials`, or -1 for none. */
  materials: number[];
  skin?: Skin;
  /** Replaces the default weights of the mesh's blend shapes, from 0 to 1. */
  shapeWeights?: number[];
  /** Switched off by the file, itself or through a parent: counted, but not drawn. */
  hidden?: boolean;
  /** The file marks it as part of a skeleton. Bones that a skin uses need not be marked. */
  bone?: boolean;
}

/** Indexed triangles in their node's space. An attribute that the file lacks stays absent. */
export interface Mesh {
  name: string;
  /** x, y, z. */
  positions: Float32Array;
  normals?: Float32Array;
  /** x, y, z and the bitangent's sign. */
  tangents?: Float32Array;
  uv0?: Float32Array;
  uv1?: Float32Array;
  /** Red, green, blue and alpha from 0 to 1, as the file holds them. */
  colors?: Float32Array;
  indices: Uint32Array;
  /** One for each material slot, in the order that Unity gives them. */
  submeshes: Submesh[];
  influences?: Influences;
  blendShapes: BlendShape[];
}

/** A range of `indices`. Both numbers count indices, not triangles. */
export interface Submesh {
  start: number;
  count: number;
}

/** Any number of weights a vertex, in no order. They need not sum to 1, and a vertex may have none. */
export interface Influences {
  /** Vertex v owns the entries from `offsets[v]` up to `offsets[v + 1]`. */
  offsets: Uint32Array;
  /** Indices into the skin's `joints`. */
  joints: Uint32Array;
  weights: Float32Array;
}

export interface Skin {
  /** Node indices; -1 where the file has no such node. */
  joints: number[];
  /** 16 numbers a joint, from the mesh's space to the joint's. */
  inverseBinds: Float32Array;
  /**
   * True where a vertex belongs at `joint.world * inverseBind * position` (glTF). FBX bind data is often
   * wrong, so there it is drawn at `node.world * position`.
   */
  trusted: boolean;
}

export interface BlendShape {
  name: string;
  /** The file's own weight, from 0 to 1. */
  weight: number;
  /** Decodes the shape anew at each call: avatars carry hundreds, and few are ever needed. */
  load(): ShapeOffsets;
}

export interface ShapeOffsets {
  /** The vertices that move. */
  vertices: Uint32Array;
  /** For each of them, how far in x, y and z at full weight. */
  offsets: Float32Array;
}
