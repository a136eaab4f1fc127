import type { Size } from './camera.ts';
import { COLOR_FORMAT, DEPTH_FORMAT, SAMPLES } from './layer.ts';
import type { Rgba } from './scene.ts';

const ROW_ALIGNMENT = 256;

/** Premultiplied sRGB RGBA, top row first. It is valid until the next draw. */
export interface Frame {
  buffer: GPUBuffer;
  bytesPerRow: number;
}

/**
 * What a picture of one size is drawn into. It ends in a buffer for a canvas too, because compatibility
 * mode has no sRGB view of one.
 */
export class Targets {
  readonly frame: Frame;
  readonly #color: GPUTexture;
  readonly #depth: GPUTexture;
  readonly #resolved: GPUTexture;

  constructor(device: GPUDevice, { width, height }: Size, frameUsage: GPUBufferUsageFlags) {
    const size = [width, height];
    const usage = GPUTextureUsage.RENDER_ATTACHMENT;
    this.#color = device.createTexture({ size, format: COLOR_FORMAT, sampleCount: SAMPLES, usage });
    this.#depth = device.createTexture({ size, format: DEPTH_FORMAT, sampleCount: SAMPLES, usage });
    this.#resolved = device.createTexture({ size, format: COLOR_FORMAT, usage: usage | GPUTextureUsage.COPY_SRC });
    const bytesPerRow = Math.ceil((width * 4) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const buffer = device.createBuffer({ size: bytesPerRow * height, usage: frameUsage | GPUBufferUsage.COPY_DST });
    this.frame = { buffer, bytesPerRow };
  }

  fits({ width, height }: Size): boolean {
    return this.#color.width === width && this.#color.height === height;
  }

  /** Clears, lets `draw` fill a render pass, and copies the result to `frame`. */
  fill(encoder: GPUCommandEncoder, clearValue: Rgba, draw: (pass: GPURenderPassEncoder) => void): void {
    const [view, depth, resolveTarget] = [this.#color, this.#depth, this.#resolved].map((texture) =>
      texture.createView(),
    );
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, resolveTarget, clearValue, loadOp: 'clear', storeOp: 'discard' }],
      depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'discard' },
    });
    draw(pass);
    pass.end();
    encoder.copyTextureToBuffer({ texture: this.#resolved }, this.frame, [this.#color.width, this.#color.height]);
  }

  destroy(): void {
    for (const resource of [this.#color, this.#depth, this.#resolved, this.frame.buffer]) resource.destroy();
  }
}
