import { cached } from '../core/cached.ts';
import type { Color } from '../data/model/color.ts';
import type { Size } from './camera.ts';
import { COLOR_FORMAT, DEPTH_FORMAT, SAMPLES } from './layer.ts';

const ROW_ALIGNMENT = 256;
export const RANGE_FORMAT: GPUTextureFormat = 'rgba32float';

/** Half floats round away part of each faint splat, so they are for devices that can blend nothing finer. */
export const sheetFormat = ({ features }: GPUDevice): GPUTextureFormat =>
  features.has('float32-blendable') ? 'rgba32float' : 'rgba16float';

/** Premultiplied sRGB RGBA, top row first. It is valid until the next draw. */
export interface Frame {
  buffer: GPUBuffer;
  bytesPerRow: number;
}

/** Those after `resolved` are for pictures that have Gaussians: see gaussian-passes.ts. */
export type TargetName =
  'color' | 'depth' | 'resolved' | 'glassDepth' | 'opaque' | 'range' | 'front' | 'behind' | 'mixed' | 'probe';

/** A pass of the layers, into the multisampled targets. */
export interface LayerPass {
  /** Without it, the pass goes on from the last one's colour and depth. */
  clearValue?: Color;
  resolveTo?: 'resolved' | 'opaque';
  /** Whether a later pass needs the samples. */
  keep?: boolean;
  /** Starts a depth of its own. */
  glass?: boolean;
}

/**
 * What a picture of one size is drawn into, each made on first use. It ends in a buffer for a canvas too,
 * because compatibility mode has no sRGB view of one.
 */
export class Targets {
  readonly frame: Frame;
  readonly #size: [width: number, height: number];
  readonly #textures = new Map<TargetName, GPUTexture>();

  constructor(
    private readonly device: GPUDevice,
    { width, height }: Size,
    frameUsage: GPUBufferUsageFlags,
  ) {
    this.#size = [width, height];
    const bytesPerRow = Math.ceil((width * 4) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const buffer = device.createBuffer({ size: bytesPerRow * height, usage: frameUsage | GPUBufferUsage.COPY_DST });
    this.frame = { buffer, bytesPerRow };
  }

  fits({ width, height }: Size): boolean {
    return this.#size[0] === width && this.#size[1] === height;
  }

  texture(name: TargetName): GPUTexture {
    return cached(this.#textures, name, () => {
      const sheet = sheetFormat(this.device);
      const depths = { depth: DEPTH_FORMAT, glassDepth: DEPTH_FORMAT };
      const formats: Partial<Record<TargetName, GPUTextureFormat>> = {
        ...depths,
        range: RANGE_FORMAT,
        probe: RANGE_FORMAT,
        front: sheet,
        behind: sheet,
      };
      const sampleCount = name === 'color' || name in depths ? SAMPLES : 1;
      const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC } = GPUTextureUsage;
      const usage = RENDER_ATTACHMENT | TEXTURE_BINDING | (sampleCount === 1 ? COPY_SRC : 0);
      return this.device.createTexture({ size: this.#size, format: formats[name] ?? COLOR_FORMAT, sampleCount, usage });
    });
  }

  view(name: TargetName): GPUTextureView {
    return this.texture(name).createView();
  }

  beginLayerPass(encoder: GPUCommandEncoder, { clearValue, resolveTo, keep, glass }: LayerPass): GPURenderPassEncoder {
    const loadOp = clearValue ? 'clear' : 'load';
    const storeOp = keep ? 'store' : 'discard';
    const resolving = resolveTo && { resolveTarget: this.view(resolveTo) };
    return encoder.beginRenderPass({
      colorAttachments: [
        { view: this.view('color'), loadOp, storeOp, ...resolving, ...(clearValue && { clearValue }) },
      ],
      depthStencilAttachment: {
        view: this.view(glass ? 'glassDepth' : 'depth'),
        depthClearValue: 0,
        depthLoadOp: glass ? 'clear' : loadOp,
        depthStoreOp: storeOp,
      },
    });
  }

  /** A pass with one sample a pixel and no depth. Without `clearValue` it goes on from the last. */
  beginFlatPass(encoder: GPUCommandEncoder, names: readonly TargetName[], clearValue?: Color): GPURenderPassEncoder {
    return encoder.beginRenderPass({
      colorAttachments: names.map((name) => ({
        view: this.view(name),
        storeOp: 'store',
        ...(clearValue ? { clearValue, loadOp: 'clear' } : { loadOp: 'load' }),
      })),
    });
  }

  copyToFrame(encoder: GPUCommandEncoder, name: TargetName): void {
    encoder.copyTextureToBuffer({ texture: this.texture(name) }, this.frame, this.#size);
  }

  destroy(): void {
    for (const resource of [...this.#textures.values(), this.frame.buffer]) resource.destroy();
  }
}
