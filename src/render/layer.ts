import { cached } from '../core/cached.ts';
import type { Sight } from './gaussian-layer.ts';
import type { SceneTexture } from './scene.ts';
import viewShader from './view.wgsl';

export const COLOR_FORMAT: GPUTextureFormat = 'rgba8unorm-srgb';
export const DEPTH_FORMAT: GPUTextureFormat = 'depth32float';
export const SAMPLES = 4;

/** A part of a scene that has been uploaded. Bind group 0 is the view, and is already set. */
export interface Layer {
  /** Work that must come before the render pass. */
  prepare?(encoder: GPUCommandEncoder, sight: Sight): void;
  /** Draws what writes depth, in linear colour, with an alpha of 1 or its coverage. */
  draw(pass: GPURenderPassEncoder): void;
  /** The same, for work that is too long for one submission. Each has a pass of its own, before `draw`. */
  slices?: ((pass: GPURenderPassEncoder) => void)[];
  /** Runs after every layer's `draw`. */
  drawBlended?(pass: GPURenderPassEncoder): void;
  usesAlphaToCoverage?: boolean;
}

export interface PipelineRecipe {
  /** WGSL, which may use `view` (see view.wgsl). */
  code: string;
  /** Bind group 1 onwards. */
  layouts: GPUBindGroupLayout[];
  vertex: Omit<GPUVertexState, 'module'>;
  fragment: Omit<GPUFragmentState, 'module' | 'targets'>;
  primitive?: GPUPrimitiveState;
  alphaToCoverage?: boolean;
  /** Premultiplied blending, with no depth write. */
  blended?: boolean;
  /** In place of what `blended` implies. */
  blend?: GPUBlendState;
  depthWrite?: boolean;
  depthCompare?: GPUCompareFunction;
  writeMask?: GPUColorWriteFlags;
}

const PREMULTIPLIED: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };
export const OVER: GPUBlendState = { color: PREMULTIPLIED, alpha: PREMULTIPLIED };

export const isLlvmpipe = (device: GPUDevice): boolean => device.adapterInfo?.device.includes('llvmpipe') === true;

/** A device, and the pipelines, layouts and samplers that all scenes on it share. */
export class Toolkit {
  readonly viewLayout: GPUBindGroupLayout;
  /** How many triangles one submission may hold: see submissions.ts. */
  readonly sliceTriangles: number;
  /** Pixels by which a viewport may pass the picture. One clipped corner slows llvmpipe for all that are drawn with it. */
  readonly guardBand: number;
  readonly #prelude: string;
  readonly #made = new Map<string, unknown>();
  readonly #recipes = new Map<GPURenderPipeline, [key: string, describe: () => PipelineRecipe]>();

  constructor(readonly device: GPUDevice) {
    const { VERTEX, FRAGMENT } = GPUShaderStage;
    this.viewLayout = this.layout(
      { visibility: VERTEX | FRAGMENT, buffer: {} },
      { visibility: FRAGMENT, buffer: { type: 'storage' } },
    );
    const onLlvmpipe = isLlvmpipe(device);
    this.sliceTriangles = onLlvmpipe ? 2 ** 16 : 2 ** 21;
    this.guardBand = onLlvmpipe ? 512 : 0;
    this.#prelude = `const ON_LLVMPIPE = ${onLlvmpipe};\n${viewShader}`;
  }

  /** The entries are bindings 0, 1 and so on. */
  layout(...entries: Omit<GPUBindGroupLayoutEntry, 'binding'>[]): GPUBindGroupLayout {
    return this.device.createBindGroupLayout({ entries: entries.map((entry, binding) => ({ binding, ...entry })) });
  }

  /** For a fragment shader that loads from so many textures, and samples none. */
  texturesLayout(count: number, multisampled = false): GPUBindGroupLayout {
    const texture = { sampleType: 'unfilterable-float', multisampled } as const;
    const entries = Array.from({ length: count }, () => ({ visibility: GPUShaderStage.FRAGMENT, texture }));
    return this.once(`textures ${count} ${multisampled}`, () => this.layout(...entries));
  }

  once<Thing>(key: string, make: () => Thing): Thing {
    return cached(this.#made, key, make) as Thing;
  }

  sampler(descriptor: GPUSamplerDescriptor): GPUSampler {
    return this.once(JSON.stringify(descriptor), () => this.device.createSampler(descriptor));
  }

  /** The resources are bindings 0, 1 and so on. */
  bindGroup(layout: GPUBindGroupLayout, ...resources: GPUBindingResource[]): GPUBindGroup {
    return this.device.createBindGroup({
      layout,
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });
  }

  /** Compiled on first use, since a software adapter takes tens of milliseconds over each. */
  pipeline(key: string, describe: () => PipelineRecipe): GPURenderPipeline {
    return this.once(key, () => {
      const { code, layouts, vertex, fragment, primitive, ...state } = describe();
      const { alphaToCoverage = false, blended = false, depthCompare = 'greater-equal' } = state;
      const { writeMask = GPUColorWrite.ALL, depthWrite = !blended } = state;
      const { blend = blended ? OVER : undefined } = state;
      const module = this.once(code, () => this.device.createShaderModule({ code: this.#prelude + code }));
      const target = { format: COLOR_FORMAT, writeMask, ...(blend && { blend }) };
      const pipeline = this.device.createRenderPipeline({
        layout: this.device.createPipelineLayout({ bindGroupLayouts: [this.viewLayout, ...layouts] }),
        vertex: { module, ...vertex },
        fragment: { module, targets: [target], ...fragment },
        primitive: primitive ?? {},
        depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: depthWrite, depthCompare },
        multisample: { count: SAMPLES, alphaToCoverageEnabled: alphaToCoverage },
      });
      this.#recipes.set(pipeline, [key, describe]);
      return pipeline;
    });
  }

  /** The same pass, in which whatever is drawn leaves its depth and no colour. */
  depthOnly(pass: GPURenderPassEncoder): GPURenderPassEncoder {
    const setPipeline = (pipeline: GPURenderPipeline): void => {
      const [key, describe] = this.#recipes.get(pipeline) as [string, () => PipelineRecipe];
      pass.setPipeline(this.pipeline(`${key} depth`, () => ({ ...describe(), writeMask: 0, depthWrite: true })));
    };
    return new Proxy(pass, {
      get: (_, method) => (method === 'setPipeline' ? setPipeline : Reflect.get(pass, method).bind(pass)),
    });
  }

  /** For a pass with one sample a pixel, no depth and no view. */
  flatPipeline(
    key: string,
    code: string,
    bindGroupLayouts: GPUBindGroupLayout[],
    fragment: Omit<GPUFragmentState, 'module'>,
  ): GPURenderPipeline {
    return this.once(key, () => {
      const module = this.device.createShaderModule({ code });
      const layout = this.device.createPipelineLayout({ bindGroupLayouts });
      return this.device.createRenderPipeline({ layout, vertex: { module }, fragment: { module, ...fragment } });
    });
  }
}

/** One scene's buffers and textures, freed together without waiting for the collector. */
export class Uploads {
  readonly #resources: (GPUBuffer | GPUTexture)[] = [];

  constructor(readonly toolkit: Toolkit) {}

  /** `data` must be a multiple of four bytes long. A number gives that many zeros. */
  buffer(data: ArrayBufferView | number, usage: GPUBufferUsageFlags): GPUBuffer {
    const { device } = this.toolkit;
    const size = typeof data === 'number' ? data : data.byteLength;
    const buffer = device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST });
    this.#resources.push(buffer);
    if (typeof data !== 'number') device.queue.writeBuffer(buffer, 0, data.buffer, data.byteOffset, size);
    return buffer;
  }

  texture(descriptor: GPUTextureDescriptor): GPUTexture {
    const texture = this.toolkit.device.createTexture(descriptor);
    this.#resources.push(texture);
    return texture;
  }

  /** An image, with its mipmaps if it has them. */
  image({ width, height, pixels, mipmaps }: SceneTexture, format = COLOR_FORMAT): GPUTextureView {
    const mipLevelCount = mipmaps ? 32 - Math.clz32(Math.max(width, height)) : 1;
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = this.texture({ size: [width, height], format, mipLevelCount, usage });
    let rest = pixels;
    for (let mipLevel = 0; mipLevel < mipLevelCount; mipLevel++) {
      const [columns, rows] = [width, height].map((side) => Math.max(1, side >> mipLevel));
      this.toolkit.device.queue.writeTexture({ texture, mipLevel }, rest, { bytesPerRow: columns * 4 }, [
        columns,
        rows,
      ]);
      rest = mipLevel === 0 && mipmaps ? mipmaps : rest.subarray(columns * rows * 4);
    }
    return texture.createView();
  }

  destroy(): void {
    for (const resource of this.#resources) resource.destroy();
  }
}
