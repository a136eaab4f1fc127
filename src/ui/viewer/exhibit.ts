import type { Vec3 } from '../../core/geometry.ts';
import type { Options } from '../../core/options.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import type { Color } from '../../data/model/color.ts';
import type { PictureOptions } from '../../preview/options.ts';
import { backgroundColor } from '../../render/background.ts';
import { fitCamera } from '../../render/camera.ts';
import { withMipmaps } from '../../render/gpu/mipmaps.ts';
import type { Layers, Orbit, Scene } from '../../render/scene.ts';

/** A capture's job options that the page can change. */
export interface Placement {
  scale: number;
  rotate: Vec3;
  translate: Vec3;
  crop?: { min?: Vec3; max?: Vec3; center?: Vec3; radius?: number };
}

/** One way to show the input, and the arguments with which `render` draws it so. */
export interface Look {
  label: string;
  args: string[];
}

/** What the page wants to see. `look` is an index of the briefing's. */
export interface Wish {
  look: number;
  placement?: Placement;
}

/** What stays the same for as long as the command runs. */
export interface Briefing {
  title: string;
  /** `render` and its arguments, less the camera, the size, the look and the placement. */
  command: string[];
  isWindows: boolean;
  /** For a capture, the first is its Gaussians. */
  looks: Look[];
  /** What the command line asked for. */
  first: Wish;
  /** It is a place to stand in, not a thing to go around. */
  isPlace: boolean;
  capture?: {
    /** Its key in `overrides`, and the other job options that go there. */
    path: string;
    options: Options;
    /** Whether moving and cropping its Gaussians in the page gives just what a run would. */
    previewsExactly: boolean;
  };
}

/** A scene for the page. */
export interface Exhibit {
  layers: Layers;
  background: Color;
  /** The PNG's camera, and the width over the height that it was fitted to. */
  home: Orbit;
  aspect: number;
  /** Points that outline the subject, three numbers each. */
  outline: Float32Array;
}

/** The answer to `GET /scene`. `session` tells this command from an earlier one on the same port. */
export interface Opening {
  session: string;
  briefing: Briefing;
  exhibit: Exhibit;
}

/** Only a capture can be turned in the page, so a box will do for the rest. */
function outlineOf({ framing: { points }, meshes, trails }: Scene): Float32Array {
  if (!meshes && !trails) return points;
  const { min, max } = boundsOf([points]);
  return Float32Array.of(...min, ...max);
}

export function exhibitOf(scene: Scene, options: PictureOptions): Exhibit {
  const { framing, ...layers } = scene;
  return {
    layers: withMipmaps(layers),
    background: backgroundColor(options.background),
    home: fitCamera(framing, options),
    aspect: options.width / options.height,
    outline: outlineOf(scene),
  };
}
