import { vec3 } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import { axesOf, eyeOf, nearOf, slopeOf } from '../camera.ts';
import type { Gpu } from '../gpu/job.ts';
import { DEPTH_FORMAT, type Toolkit } from '../layer.ts';
import { type FitPipelines, fitPipelines, NUMBER_FORMAT } from './pipelines.ts';
import { HARMONICS_VALUES, SWATCH_FLOATS, type SwatchRows } from './swatch-rows.ts';
import type { Truth } from './truths.ts';

const STEP_BYTES = 96;
const ZOOM_POWER = 2;
const WORKGROUP = 128;
/** A workgroup of compare.wgsl spans this many pixels each way. */
export const TILE = 16;
const [SEEN_BYTES, CORNER_BYTES, TALLY_BYTES] = [48, 48, 64];

type Buffers = Record<'step' | 'swatches' | 'harmonics' | 'seen' | 'corners' | 'tallies' | 'errors', GPUBuffer>;

type Bindings = Record<number, GPUBuffer | GPUTextureView | GPUSampler>;
type ComputeName = Exclude<keyof FitPipelines, 'numbers'>;

/** How near one view of the swatches is to the truth, over squares of four pixels. */
export interface Agreement {
  squaredError: number;
  /** Squares in which the capture shows. */
  covered: number;
}

/** Swatches on the GPU, and the passes that draw, compare and adjust them. */
export class Fitter {
  readonly #toolkit: Toolkit;
  readonly #pipelines: FitPipelines;
  readonly #buffers: Buffers;
  readonly #targets = new Map<number, [numbers: GPUTextureView, depth: GPUTextureView]>();
  #count = 0;

  /** `coefficients` is how many harmonics each colour has. */
  constructor(
    private readonly gpu: Gpu,
    capacity: number,
    largestSide: number,
    private readonly coefficients: number,
  ) {
    const { STORAGE, COPY_SRC, COPY_DST, UNIFORM, VERTEX } = GPUBufferUsage;
    const { uploads } = gpu;
    this.#toolkit = gpu.toolkit;
    this.#pipelines = fitPipelines(gpu.toolkit, coefficients > 0);
    const zeros = (bytes: number, usage: GPUBufferUsageFlags): GPUBuffer =>
      uploads.buffer(new Uint8Array(bytes), usage);
    this.#buffers = {
      step: zeros(STEP_BYTES, UNIFORM),
      swatches: zeros(capacity * 4 * SWATCH_FLOATS, STORAGE | COPY_SRC | COPY_DST),
      harmonics: zeros((coefficients > 0 ? capacity : 1) * 2 * HARMONICS_VALUES, STORAGE | COPY_SRC | COPY_DST),
      seen: zeros(capacity * SEEN_BYTES, STORAGE),
      corners: zeros(capacity * CORNER_BYTES, STORAGE | VERTEX),
      tallies: zeros(capacity * TALLY_BYTES, STORAGE),
      errors: zeros(2 * largestSide ** 2, STORAGE | COPY_SRC),
    };
  }

  write({ count, values, harmonics }: SwatchRows): void {
    const { queue } = this.gpu.device;
    this.#count = count;
    queue.writeBuffer(this.#buffers.swatches, 0, values.buffer);
    if (harmonics) queue.writeBuffer(this.#buffers.harmonics, 0, harmonics.buffer);
  }

  async read(): Promise<SwatchRows> {
    const [{ gpu }, count, { swatches, harmonics }] = [this, this.#count, this.#buffers];
    return {
      count,
      values: new Float32Array(await gpu.read(swatches, count * 4 * SWATCH_FLOATS)),
      harmonics: this.coefficients > 0 ? new Int16Array(await gpu.read(harmonics, count * 2 * HARMONICS_VALUES)) : null,
    };
  }

  /** Moves each swatch that this view sees a little toward the truth. `shift` is in pixels. */
  adjust(truth: Truth, shift: number[], rate: number): Promise<void> {
    const { swatches, harmonics, tallies } = this.#buffers;
    return this.gpu.submit((encoder) => {
      this.#draw(encoder, truth, shift, rate);
      const pass = encoder.beginComputePass();
      this.#compare(pass, 'compare', truth, { 5: tallies });
      this.#run(pass, 'adjust', { 1: swatches, 2: harmonics, 5: tallies }, [Math.ceil(this.#count / WORKGROUP), 1]);
      pass.end();
    });
  }

  async measure(truth: Truth): Promise<Agreement> {
    const { errors } = this.#buffers;
    await this.gpu.submit((encoder) => {
      this.#draw(encoder, truth, [0, 0], 0);
      const pass = encoder.beginComputePass();
      this.#compare(pass, 'measure', truth, { 6: errors });
      pass.end();
    });
    const squares = new Float32Array(await this.gpu.read(errors, 2 * truth.side ** 2));
    const sums = [0, 0];
    for (let at = 0; at < squares.length; at++) sums[at % 2] += squares[at];
    return { squaredError: sums[0], covered: sums[1] };
  }

  #draw(encoder: GPUCommandEncoder, { orbit, side }: Truth, shift: number[], rate: number): void {
    const { step, swatches, harmonics, seen, corners } = this.#buffers;
    const { right, up, back } = axesOf(orbit);
    const focal = side / 2 / slopeOf(orbit.fieldOfView);
    const across = vec3.scaleAndAdd([], vec3.scale([], right, focal), back, shift[0]);
    const down = vec3.scaleAndAdd([], vec3.scale([], up, -focal), back, shift[1]);
    const toSight = [0, 1, 2].flatMap((axis) => [across[axis], down[axis], -back[axis], 0]);
    const values = Float32Array.of(
      ...toSight,
      ...eyeOf(orbit),
      focal,
      ...shift,
      side,
      nearOf(orbit),
      0,
      0,
      rate,
      (slopeOf(orbit.fieldOfView) / slopeOf(45)) ** ZOOM_POWER,
    );
    new Uint32Array(values.buffer).set([this.#count, this.coefficients], 20);
    this.gpu.device.queue.writeBuffer(step, 0, values);

    const projecting = encoder.beginComputePass();
    const workgroups = Math.ceil(this.#count / WORKGROUP);
    this.#run(projecting, 'project', { 1: swatches, 2: harmonics, 3: seen, 4: corners }, [workgroups, 1]);
    projecting.end();

    const [numbers, depth] = this.#targetsOf(side);
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: numbers, loadOp: 'clear', storeOp: 'store' }],
      depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'discard' },
    });
    pass.setPipeline(this.#pipelines.numbers);
    pass.setVertexBuffer(0, corners);
    pass.draw(3 * this.#count);
    pass.end();
  }

  #compare(pass: GPUComputePassEncoder, name: 'compare' | 'measure', truth: Truth, into: Bindings): void {
    const sampler = this.#toolkit.sampler({ magFilter: 'linear', minFilter: 'linear' });
    const bindings = { 1: this.#targetsOf(truth.side)[0], 2: truth.picture, 3: sampler, 4: this.#buffers.seen };
    this.#run(pass, name, { ...bindings, ...into }, [truth.side / TILE, name === 'compare' ? 8 : truth.side / TILE]);
  }

  #run(pass: GPUComputePassEncoder, name: ComputeName, bindings: Bindings, [across, down]: number[]): void {
    const pipeline = this.#pipelines[name];
    const entries = Object.entries({ 0: this.#buffers.step, ...bindings }).map(([binding, resource]) => ({
      binding: Number(binding),
      resource: 'mapAsync' in resource ? { buffer: resource } : resource,
    }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.gpu.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(across, down);
  }

  #targetsOf(side: number): [numbers: GPUTextureView, depth: GPUTextureView] {
    const { RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
    const target = (format: GPUTextureFormat, usage: GPUTextureUsageFlags): GPUTextureView =>
      this.gpu.uploads.texture({ size: [side, side], format, usage }).createView();
    return cached(this.#targets, side, () => [
      target(NUMBER_FORMAT, RENDER_ATTACHMENT | TEXTURE_BINDING),
      target(DEPTH_FORMAT, RENDER_ATTACHMENT),
    ]);
  }
}
