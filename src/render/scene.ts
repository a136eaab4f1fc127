import type { Vec3 } from '../core/geometry.ts';
import type { BakedOrder } from '../data/splat/baked-order.ts';
import type { Gaussians } from '../data/splat/gaussians.ts';
import type { PackedPart } from '../data/splat/packed-part.ts';
import type { SceneMesh, SceneTexture } from './mesh-scene.ts';

export type * from './mesh-scene.ts';

/**
 * Everything that a picture shows, as JSON values and typed arrays alone, so that it can be sent to the
 * GPU process or to a browser. Space is right-handed with Y up, and a subject's front faces +Z.
 */
export interface Scene {
  meshes?: SceneMesh[];
  splats?: SplatLayer[];
  gaussians?: GaussianLayer[];
  trails?: TrailLayer[];
  framing: Framing;
}

/** What is drawn, once the camera has been chosen. */
export type Layers = Omit<Scene, 'framing'>;

/** Sixteen numbers, column by column, as in gl-matrix. */
export type Matrix = number[] | Float32Array;

/** A half turn about X takes a PLY's Y-down axes to the scene's. */
export const UPRIGHT: Matrix = [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1];

/** A capture as it was trained. Layers are not sorted against each other, but drawn from the farthest. */
export interface GaussianLayer extends Gaussians {
  /** This and `hidden` are read at each draw, so the viewer can change them with no new upload. */
  transform: Matrix;
  /** Not 0 for each splat to leave out of the exact sort. */
  hidden?: Uint8Array;
  /** A splat that the blur widens gets fainter. */
  antialiased?: boolean;
  /** As Unity blends, in place of display colour. All of a scene's layers must agree. */
  blendsInLinearLight?: boolean;
  /** In place of the exact sort. */
  order?: BakedOrder;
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
  /** A `softSwatch` is as the vrchat output's shader draws one. */
  style: 'swatch' | 'softSwatch' | 'brush' | 'obeloid';
  brush?: SceneTexture;
  brightness: number;
  gamma: number;
  emission: number;
}

/** A drawing, as VRCMarker's shader shows it. Each point ends a segment that comes from the point before. */
export interface TrailLayer {
  /**
   * Eight a point: its place on Unity's axes and how many keys along its gradient it lies; then its radius, the
   * gradient's first key, 1 if it continues a line, and a spare.
   */
  points: Float32Array;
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
