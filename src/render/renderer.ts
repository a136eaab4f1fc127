import { mat4 } from 'gl-matrix';
import type { Color } from '../data/model/color.ts';
import { axesOf, eyeOf, nearOf, type Size, slopeOf, viewProjection } from './camera.ts';
import { type Drawable, Drawing } from './drawing.ts';
import { type Sight, uploadGaussians } from './gaussian-layer.ts';
import { Toolkit, Uploads } from './layer.ts';
import { type Sieve, uploadMesh } from './mesh-layer.ts';
import type { Layers, Orbit } from './scene.ts';
import { cropMatrix } from './screen-area.ts';
import { uploadSplats } from './splat-layer.ts';
import { atOnce, type Paced } from './submissions.ts';
import { type Frame, Targets } from './targets.ts';
import { uploadTrail } from './trail-layer.ts';

const VIEW_BYTES = 128;
/** Gaussians count as a surface from this alpha on. */
const SOLID_ENOUGH = 0.3;
const WANTED_FEATURES: GPUFeatureName[] = ['float32-blendable'];

export interface Shot extends Sight {
  /** Linear and premultiplied. Where it is opaque, a frame's alpha says only whether anything was drawn. */
  background: Color;
}

export interface UploadedScene extends Drawable {
  uploads: Uploads;
}

export const ADAPTER_OPTIONS: GPURequestAdapterOptions = {
  featureLevel: 'compatibility',
  powerPreference: 'high-performance',
};

/** A device with limits as high as the adapter's, for large worlds, textures and pictures. */
export function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  const { maxBufferSize, maxTextureDimension2D } = adapter.limits;
  const requiredFeatures = WANTED_FEATURES.filter((feature) => adapter.features.has(feature));
  return adapter.requestDevice({ requiredFeatures, requiredLimits: { maxBufferSize, maxTextureDimension2D } });
}

/** Draws scenes within WebGPU's compatibility mode, in Node and in a browser alike. */
export class Renderer {
  readonly #toolkit: Toolkit;
  readonly #view: GPUBuffer;
  readonly #viewGroup: GPUBindGroup;
  #targets: Targets | undefined;

  /** `frameUsage` is what the caller does with a frame: `MAP_READ` or `COPY_SRC`. */
  constructor(
    readonly device: GPUDevice,
    private readonly frameUsage: GPUBufferUsageFlags,
    private readonly sieve?: Sieve,
  ) {
    this.#toolkit = new Toolkit(device);
    this.#view = device.createBuffer({ size: VIEW_BYTES, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
    const neverWritten = device.createBuffer({ size: 4, usage: GPUBufferUsage.STORAGE });
    this.#viewGroup = this.#toolkit.bindGroup(
      this.#toolkit.viewLayout,
      { buffer: this.#view },
      { buffer: neverWritten },
    );
  }

  upload({ meshes = [], splats = [], gaussians = [], trails = [] }: Layers): UploadedScene {
    const uploads = new Uploads(this.#toolkit);
    const layers = [
      ...meshes.map((mesh) => uploadMesh(uploads, mesh, this.sieve)),
      ...splats.map((part) => uploadSplats(uploads, part)),
      ...trails.map((trail) => uploadTrail(uploads, trail)),
    ];
    const clouds = gaussians.filter(({ count }) => count > 0).map((layer) => uploadGaussians(uploads, layer));
    return { layers, clouds, uploads };
  }

  draw(scene: Drawable, shot: Shot): Frame {
    return atOnce(this.drawPaced(scene, shot));
  }

  *drawPaced(scene: Drawable, shot: Shot): Paced<Frame> {
    const targets = this.#targetsFor(shot.area);
    yield* this.#begin(scene, shot, targets).picture(shot.background);
    return targets.frame;
  }

  /** A scene's Gaussians alone, as premultiplied floats in the colour that they blend in. Valid until the next draw. */
  drawGaussians({ clouds }: Drawable, { orbit, size }: Omit<Sight, 'area'>): GPUTexture {
    const targets = this.#targetsFor(size);
    atOnce(
      this.#begin({ layers: [], clouds }, { orbit, size, area: { left: 0, top: 0, ...size } }, targets).gaussians(),
    );
    return targets.texture('front');
  }

  /** How far along the camera's axis the thing at a pixel is. Null if nothing shows there. */
  async depthAt(scene: Drawable, orbit: Orbit, size: Size, [left, top]: number[]): Promise<number | null> {
    const area = { left, top, width: 1, height: 1 };
    const targets = new Targets(this.device, area, GPUBufferUsage.MAP_READ);
    try {
      atOnce(this.#begin(scene, { orbit, size, area }, targets).depths());
      await targets.frame.buffer.mapAsync(GPUMapMode.READ);
      const [nearness, alpha, surface] = new Float32Array(targets.frame.buffer.getMappedRange());
      if (alpha > SOLID_ENOUGH) return (orbit.distance * alpha) / nearness;
      return surface > 0 ? nearOf(orbit) / surface : null;
    } finally {
      targets.destroy();
    }
  }

  /** They are otherwise kept for the next picture of the same size. */
  releaseTargets(): void {
    this.#targets?.destroy();
    this.#targets = undefined;
  }

  #targetsFor(size: Size): Targets {
    if (!this.#targets?.fits(size)) this.releaseTargets();
    this.#targets ??= new Targets(this.device, size, this.frameUsage);
    return this.#targets;
  }

  #begin(scene: Drawable, sight: Sight, targets: Targets): Drawing {
    const { orbit, size, area } = sight;
    const toClip = mat4.multiply([], cropMatrix(area, size), viewProjection(orbit, size));
    const { right, up } = axesOf(orbit);
    const axes = [...right, slopeOf(orbit.fieldOfView), ...up, 0];
    const view = Float32Array.of(...toClip, ...eyeOf(orbit), 0, ...axes, area.width, area.height);
    this.device.queue.writeBuffer(this.#view, 0, view);
    return new Drawing(this.#toolkit, targets, this.#viewGroup, scene, sight);
  }
}
