import { mat4 } from 'gl-matrix';
import { eyeOf, type Size, viewProjection } from './camera.ts';
import { COLOR_FORMAT, DEPTH_FORMAT, type Layer, SAMPLES, Toolkit, Uploads } from './layer.ts';
import { uploadMesh } from './mesh-layer.ts';
import restoreAlphaShader from './restore-alpha.wgsl';
import type { Layers, Orbit, Rgba } from './scene.ts';
import { type Area, cropMatrix } from './screen-area.ts';
import { uploadSplats } from './splat-layer.ts';
import { uploadTrail } from './trail-layer.ts';

const VIEW_BYTES = 80;

export interface Shot {
  orbit: Orbit;
  /** The whole picture, and the part of it that the target holds. */
  size: Size;
  area: Area;
  /** Linear and premultiplied. */
  background: Rgba;
}

export interface UploadedScene {
  layers: Layer[];
  uploads: Uploads;
}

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
  #targets: GPUTexture[] = [];

  constructor(readonly device: GPUDevice) {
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

  /** `target` is a view, in `COLOR_FORMAT`, of a texture the size of the shot's area. */
  draw({ layers }: UploadedScene, { orbit, size, area, background }: Shot, target: GPUTextureView): void {
    const toClip = mat4.multiply([], cropMatrix(area, size), viewProjection(orbit, size));
    this.device.queue.writeBuffer(this.#view, 0, Float32Array.of(...toClip, ...eyeOf(orbit)));

    const [color, depth] = this.#multisampledTargets(area).map((texture) => texture.createView());
    const encoder = this.device.createCommandEncoder();
    for (const layer of layers) layer.prepare?.(encoder, orbit);
    const pass = encoder.beginRenderPass({
      colorAttachments: [
        { view: color, resolveTarget: target, clearValue: background, loadOp: 'clear', storeOp: 'discard' },
      ],
      depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'discard' },
    });
    pass.setBindGroup(0, this.#viewGroup);
    for (const layer of layers) layer.draw(pass);
    if (layers.some((layer) => layer.usesAlphaToCoverage)) this.#restoreAlpha(pass);
    for (const layer of layers) layer.drawBlended?.(pass);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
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

  #multisampledTargets({ width, height }: Size): GPUTexture[] {
    if (this.#targets[0]?.width !== width || this.#targets[0].height !== height) {
      for (const texture of this.#targets) texture.destroy();
      const usage = GPUTextureUsage.RENDER_ATTACHMENT;
      this.#targets = [COLOR_FORMAT, DEPTH_FORMAT].map((format) =>
        this.device.createTexture({ size: [width, height], format, sampleCount: SAMPLES, usage }),
      );
    }
    return this.#targets;
  }
}
