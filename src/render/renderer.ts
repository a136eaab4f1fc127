import { mat4 } from 'gl-matrix';
import { axesOf, eyeOf, type Size, slopeOf, viewProjection } from './camera.ts';
import { type Cloud, type Sight, uploadGaussians } from './gaussian-layer.ts';
import { GaussianPasses } from './gaussian-passes.ts';
import { type Layer, Toolkit, Uploads } from './layer.ts';
import { uploadMesh } from './mesh-layer.ts';
import restoreAlphaShader from './restore-alpha.wgsl';
import type { Layers, Rgba } from './scene.ts';
import { cropMatrix } from './screen-area.ts';
import { uploadSplats } from './splat-layer.ts';
import { type Frame, type LayerPass, Targets } from './targets.ts';
import { uploadTrail } from './trail-layer.ts';
import wholePictureShader from './whole-picture.wgsl';

const VIEW_BYTES = 112;
const WANTED_FEATURES: GPUFeatureName[] = ['float32-blendable'];

export interface Shot extends Sight {
  /** Linear and premultiplied. Where it is opaque, a frame's alpha says only whether anything was drawn. */
  background: Rgba;
}

export interface UploadedScene {
  layers: Layer[];
  clouds: Cloud[];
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
      ...meshes.map((mesh) => uploadMesh(uploads, mesh)),
      ...splats.map((part) => uploadSplats(uploads, part)),
      ...trails.map((trail) => uploadTrail(uploads, trail)),
    ];
    const clouds = gaussians.filter(({ count }) => count > 0).map((layer) => uploadGaussians(uploads, layer));
    return { layers, clouds, uploads };
  }

  draw({ layers, clouds }: UploadedScene, shot: Shot): Frame {
    const targets = this.#targetsFor(shot.area);
    const encoder = this.device.createCommandEncoder();
    const [red, green, blue, opacity] = shot.background;
    const clearValue: Rgba = [red, green, blue, 0];
    const onTransparent = opacity === 0;
    const inPass = (options: LayerPass, ...steps: ((pass: GPURenderPassEncoder) => void)[]): void => {
      const pass = targets.beginLayerPass(encoder, options);
      pass.setBindGroup(0, this.#viewGroup);
      for (const step of steps) step(pass);
      pass.end();
    };
    const drawOpaque = (pass: GPURenderPassEncoder): void => {
      for (const layer of layers) layer.draw(pass);
      if (onTransparent && layers.some((layer) => layer.usesAlphaToCoverage)) this.#restoreAlpha(pass);
    };
    const drawBlended = (pass: GPURenderPassEncoder): void => {
      for (const layer of layers) layer.drawBlended?.(pass);
    };

    this.#aim(shot);
    for (const layer of layers) layer.prepare?.(encoder, shot.orbit);
    const gaussians = new GaussianPasses(this.#toolkit, targets, encoder, clouds);
    if (clouds.length === 0) {
      inPass({ clearValue, resolveTo: 'resolved' }, drawOpaque, drawBlended);
    } else if (layers.length === 0) {
      targets.beginFlatPass(encoder, ['resolved'], clearValue).end();
      gaussians.blend(shot, false);
    } else {
      inPass({ clearValue, resolveTo: 'opaque', keep: true }, drawOpaque);
      inPass({ glass: true, keep: true }, (pass) => drawBlended(this.#toolkit.depthOnly(pass)));
      gaussians.blend(shot, true);
      inPass({ resolveTo: 'resolved' }, (pass) => gaussians.layBehind(pass, onTransparent), drawBlended);
    }
    if (clouds.length > 0) gaussians.layFront(onTransparent);
    targets.copyToFrame(encoder, clouds.length > 0 ? 'mixed' : 'resolved');
    this.device.queue.submit([encoder.finish()]);
    return targets.frame;
  }

  /** A scene's Gaussians alone, as premultiplied floats in the colour that they blend in. Valid until the next draw. */
  drawGaussians({ clouds }: UploadedScene, { orbit, size }: Omit<Sight, 'area'>): GPUTexture {
    const targets = this.#targetsFor(size);
    const encoder = this.device.createCommandEncoder();
    const area = { left: 0, top: 0, ...size };
    new GaussianPasses(this.#toolkit, targets, encoder, clouds).blend({ orbit, size, area }, false);
    this.device.queue.submit([encoder.finish()]);
    return targets.texture('front');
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

  #aim({ orbit, size, area }: Sight): void {
    const toClip = mat4.multiply([], cropMatrix(area, size), viewProjection(orbit, size));
    const { right, up } = axesOf(orbit);
    const view = Float32Array.of(...toClip, ...eyeOf(orbit), 0, ...right, slopeOf(orbit.fieldOfView), ...up);
    this.device.queue.writeBuffer(this.#view, 0, view);
  }

  #restoreAlpha(pass: GPURenderPassEncoder): void {
    const pipeline = this.#toolkit.pipeline('restore alpha', () => ({
      code: wholePictureShader + restoreAlphaShader,
      layouts: [],
      vertex: {},
      fragment: {},
      blended: true,
      depthCompare: 'less',
      writeMask: GPUColorWrite.ALPHA,
    }));
    pass.setPipeline(pipeline);
    pass.draw(3);
  }
}
