import type { PictureOptions } from '../../preview/options.ts';
import { backgroundColor } from '../../render/background.ts';
import { fitCamera } from '../../render/camera.ts';
import { withMipmaps } from '../../render/gpu/mipmaps.ts';
import { packParcel } from '../../render/parcel.ts';
import type { Layers, Orbit, Rgba, Scene } from '../../render/scene.ts';

/** All that the page is told. */
export interface Exhibit {
  title: string;
  layers: Layers;
  background: Rgba;
  /** The PNG's camera, and the width over the height that it was fitted to. */
  home: Orbit;
  aspect: number;
}

export function packExhibit(title: string, { framing, ...layers }: Scene, options: PictureOptions): Uint8Array {
  return packParcel({
    title,
    layers: withMipmaps(layers),
    background: backgroundColor(options.background),
    home: fitCamera(framing, options),
    aspect: options.width / options.height,
  } satisfies Exhibit);
}
