import { mat4 } from 'gl-matrix';
import { axesOf, eyeOf, type Size, slopeOf, viewProjection } from './camera.ts';
import { type Layer, Toolkit, Uploads } from './layer.ts';
import { uploadMesh } from './mesh-layer.ts';
import restoreAlphaShader from './restore-alpha.wgsl';
import type { Layers, Orbit, Rgba } from './scene.ts';
import { type Area, cropMatrix } from './screen-area.ts';
import { uploadSplats } from './splat-layer.ts';
import { type Frame, Targets } from './targets.ts';
import { uploadTrail } from './trail-layer.ts';

const VIEW_BYTES = 112;

export interface Shot {
  orbit: Orbit;
  /** The whole picture, and the part of it to draw. */
  size: Size;
  area: Area;
  /** Linear and premultiplied. Where it is opaque, a frame's alpha says only whether anything was drawn. */
  background: Rgba;
}

export interface UploadedScene {
  layers: Layer[];
  uploads: Uploads;
}

export const ADAPTER_OPTIONS: GPURequestAdapterOptions = {
  featureLevel: 'compatibility',
  powerPreference: 'high-performance',
};

/** A device with limits as high as the adapter's, for large worlds, textures and pictures. */
export function requestDevice(adapter: GPUAdapter): Promise<GPUDevice> {
  const { maxBufferSize, maxTextureDimension2D } = adapter.limits;
  return adapter.requestDevice({ requiredLimits: { maxBufferSize, maxTextureDimension2D } });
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

  upload({ meshes = [], splats = [], trails = [] }: Layers): UploadedScene {
    const uploads = new Uploads(this.#toolkit);
    const layers = [
      ...meshes.map((mesh) => uploadMesh(uploads, mesh)),
      ...splats.map((part) => uploadSplats(uploads, part)),
      ...trails.map((trail) => uploadTrail(uploads, trail)),
    ];
    return { layers, uploads };
  }

  draw({ layers }: UploadedScene, { orbit, size, area, background }: Shot): Frame {
    const toClip = mat4.multiply([], cropMatrix(area, size), viewProjection(orbit, size));
    const { right, up } = axesOf(orbit);
    const view = Float32Array.of(...toClip, ...eyeOf(orbit), 0, ...right, slopeOf(orbit.fieldOfView), ...up);
    this.device.queue.writeBuffer(this.#view, 0, view);

    if (!this.#targets?.fits(area)) {
      this.releaseTargets();
      this.#targets = new Targets(this.device, area, this.frameUsage);
    }
    const encoder = this.device.createCommandEncoder();
    for (const layer of layers) layer.prepare?.(encoder, orbit);
    const [red, green, blue, opacity] = background;
    this.#targets.fill(encoder, [red, green, blue, 0], (pass) => {
      pass.setBindGroup(0, this.#viewGroup);
      for (const layer of layers) layer.draw(pass);
      if (opacity === 0 && layers.some((layer) => layer.usesAlphaToCoverage)) this.#restoreAlpha(pass);
      for (const layer of layers) layer.drawBlended?.(pass);
    });
    this.device.queue.submit([encoder.finish()]);
    return this.#targets.frame;
  }

  /** They are otherwise kept for the next picture of the same size. */
  releaseTargets(): void {
    this.#targets?.destroy();
    this.#targets = undefined;
  }

  #restoreAlpha(pass: GPURenderPassEncoder): void {
    const pipeline = this.#toolkit.pipeline('restore alpha', () => ({
      code: restoreAlphaShader,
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
