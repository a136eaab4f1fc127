import type { Vec3 } from '../core/geometry.ts';
import type { PackedPart } from '../data/splat/packed-part.ts';

/**
 * Everything that a picture shows, as JSON values and typed arrays alone, so that it can be sent to the
 * GPU process or to a browser. Space is right-handed with Y up, and a subject's front faces +Z.
 */
export interface Scene {
  meshes?: SceneMesh[];
  splats?: SplatLayer[];
  trails?: TrailLayer[];
  framing: Framing;
}

/** What is drawn, once the camera has been chosen. */
export type Layers = Omit<Scene, 'framing'>;

/** Sixteen numbers, column by column, as in gl-matrix. */
export type Matrix = number[] | Float32Array;

export type Rgba = [red: number, green: number, blue: number, alpha: number];

/** Merged geometry: one for a model, or one for a world and one for the avatar in it. */
export interface SceneMesh {
  /** Three a vertex. */
  positions: Float32Array;
  /** Three a vertex, of any length. Both sides are lit, so only their line matters. */
  normals: Float32Array;
  /** Two a vertex, for the materials that have a texture. (0, 0) is the top left of the image, as in glTF. */
  uvs?: Float32Array;
  /** Linear RGBA, four bytes a vertex, for the materials that set `vertexColors`. */
  colors?: Uint8Array;
  indices: Uint32Array;
  batches: Batch[];
  /** Places the whole mesh without a copy: a rotation, a uniform scale and a translation. */
  transform?: Matrix;
}

/** A run of `indices` drawn with one material. Blended batches are drawn last, in their order here. */
export interface Batch {
  firstIndex: number;
  indexCount: number;
  material: SceneMaterial;
}

export interface SceneMaterial {
  /** Linear. It multiplies the texture. */
  color: Rgba;
  /** `cutout` and `blend` cost nothing extra where the colour and the texture are opaque. */
  alpha: 'opaque' | 'cutout' | 'blend';
  /** For `cutout`; 0.5 by default. */
  cutoff?: number;
  /** Materials that hold the same `pixels` array share one upload. */
  texture?: SceneTexture;
  /** Along u and v; `repeat` by default. */
  wrap?: [u: Wrap, v: Wrap];
  /** u' = a u + c v + e and v' = b u + d v + f: gl-matrix's mat2d. */
  uvTransform?: [a: number, b: number, c: number, d: number, e: number, f: number];
  vertexColors?: boolean;
  /** Shown at its own colour, as a sky is. */
  unlit?: boolean;
  /** Hides triangles that are clockwise as seen. Both sides are drawn by default. */
  frontOnly?: boolean;
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** sRGB with straight alpha, four bytes a pixel, top row first. Any size up to 4096. */
export interface SceneTexture {
  width: number;
  height: number;
  pixels: Uint8Array;
  /** The smaller levels, one after another. `withMipmaps` adds them as a scene is sent. */
  mipmaps?: Uint8Array;
}

/** One part of a capture, in the bytes that the slapsplat shader reads. */
export interface SplatLayer {
  part: PackedPart;
  /** From object space, where a packed position is in thousandths. */
  transform: Matrix;
  look: SplatLook;
}

/** The settings of slapsplat's material. */
export interface SplatLook {
  style: 'swatch' | 'brush' | 'obeloid';
  brush?: SceneTexture;
  brightness: number;
  gamma: number;
  emission: number;
}

/** A drawing, as the mesh that VRCMarker's shader expands and the ink of each of its segments. */
export interface TrailLayer {
  /** Seven vertices a segment, each a position and a normal, on Unity's axes. */
  vertices: Float32Array;
  indices: Uint32Array;
  /** Four a segment: its radius, its gradient's first key, and how many keys on from that its two ends lie. */
  segments: Float32Array;
  /** Four a key: sRGB, which may pass 1, and a spare. */
  keys: Float32Array;
  /** The signs that take Unity's axes to the scene's. */
  mirror: Vec3;
}

/** Where the camera goes. Nothing is ever clipped for being far away. */
export interface Framing {
  /** Points in scene space, three numbers each, that the picture must hold: vertices, or a box's corners. */
  points: Float32Array;
  /** How much more than the points to show: 1, the default, is a tight fit. */
  zoomOut?: number;
  /** Degrees, used where the picture's options give none. The defaults show the front three-quarter. */
  yaw?: number;
  pitch?: number;
  /** The yaw that sees the subject's front, for the named views; 90 by default. */
  frontYaw?: number;
  /** Hides what stands well in front of the points, such as the near wall of a scanned room. */
  cutaway?: boolean;
  /** Replaces what the fit found, for a scene that has chosen its own eye, as inside a closed room. */
  orbit?: Partial<Orbit>;
}

/** A camera. The eye is at `target` + `distance` (cos yaw cos pitch, sin pitch, sin yaw cos pitch). */
export interface Orbit {
  target: Vec3;
  distance: number;
  /** Degrees. */
  yaw: number;
  pitch: number;
  /** Vertical, in degrees. */
  fieldOfView: number;
  /** What is nearer to the eye than this is cut away. By default it is a small part of `distance`. */
  near?: number;
}
