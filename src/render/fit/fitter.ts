import { vec3 } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import { axesOf, eyeOf, nearOf, slopeOf } from '../camera.ts';
import type { Gpu } from '../gpu/job.ts';
import { DEPTH_FORMAT } from '../layer.ts';
import { Submissions } from '../submissions.ts';
import { type FitPipelines, fitPipelines, NUMBER_FORMAT } from './pipelines.ts';
import { SWATCH_FLOATS, type SwatchRows } from './swatch-rows.ts';
import type { Truth } from './truths.ts';

const STEP_BYTES = 96;
const [SWATCHES_A_WORKGROUP, COLUMNS_A_WORKGROUP] = [128, 16];
/** Each column of squares is shared among this many threads. */
const BANDS = 8;
const SETS_OF_SQUARES = 2;
/** llvmpipe sets triangles up on one thread. Meanwhile its others can draw the slice before. */
const SLICES = 4;
/** As in swatches.wgsl. */
const RUN = 32;
const [SEEN_BYTES, CORNER_BYTES, TALLY_BYTES] = [48, 48, 60];

type BufferName = 'step' | 'swatches' | 'harmonics' | 'seen' | 'corners' | 'tallies' | 'agreements';
type Bindings = Record<number, GPUBindingResource>;

/** How near one view of the swatches is to the truth, over squares of four pixels. */
export interface Agreement {
  squaredError: number;
  /** Squares in which the capture shows. */
  covered: number;
}

/** Swatches on the GPU, and the passes that draw, compare and adjust them. `rows` holds them between rounds. */
export class Fitter implements Disposable {
  readonly #pipelines: FitPipelines;
  readonly #buffers: Record<BufferName, GPUBufferBinding>;
  readonly #targets = new Map<number, [numbers: GPUTextureView, depth: GPUTextureView]>();

  /** `coefficients` is how many harmonics each colour has. */
  constructor(
    private readonly gpu: Gpu,
    private readonly rows: SwatchRows,
    private readonly coefficients: number,
  ) {
    const { STORAGE, COPY_SRC, COPY_DST, UNIFORM, VERTEX } = GPUBufferUsage;
    const capacity = rows.values.length / SWATCH_FLOATS;
    const make = (size: number, usage: number): GPUBufferBinding => ({
      buffer: gpu.device.createBuffer({ size, usage }),
    });
    this.#pipelines = fitPipelines(gpu.toolkit, rows.harmonics !== null);
    this.#buffers = {
      step: make(STEP_BYTES, UNIFORM | COPY_DST),
      swatches: make(rows.values.byteLength, STORAGE | COPY_SRC | COPY_DST),
      harmonics: make(rows.harmonics?.byteLength ?? 8, STORAGE | COPY_SRC | COPY_DST),
      seen: make(capacity * SEEN_BYTES, STORAGE),
      corners: make(capacity * CORNER_BYTES, STORAGE | VERTEX),
      tallies: make(capacity * TALLY_BYTES, STORAGE),
      agreements: make(4 * BANDS * gpu.device.limits.maxTextureDimension2D, STORAGE | COPY_SRC),
    };
  }

  upload(): Promise<void> {
    return this.gpu.submit(() => {
      for (const [buffer, array] of this.#copies()) this.gpu.device.queue.writeBuffer(buffer, 0, array.buffer);
    });
  }

  async download(): Promise<void> {
    for (const [buffer, array] of this.#copies()) await this.gpu.read(buffer, array);
  }

  /** Moves each swatch that this view sees a little toward the truth, and tells how near they were. */
  async adjust(truth: Truth, shift: number[], rate: number): Promise<Agreement> {
    const { swatches, harmonics, seen, corners, tallies, agreements } = this.#buffers;
    const { side, picture } = truth;
    const sampler = this.gpu.toolkit.sampler({ magFilter: 'linear', minFilter: 'linear' });
    const eachSwatch = [Math.ceil(this.rows.count / SWATCHES_A_WORKGROUP), 1];
    const eachRun = [Math.ceil(eachSwatch[0] / RUN), 1];
    await this.gpu.submit((encoder) => {
      this.#describeStep(truth, shift, rate);
      const early = new Submissions(this.gpu.device);
      this.#compute(early.encoder, 'project', { 1: swatches, 2: harmonics, 3: seen, 4: corners }, eachSwatch);
      const compared = {
        1: this.#drawNumbers(early, side),
        2: picture,
        3: sampler,
        4: seen,
        5: tallies,
        6: agreements,
      };
      this.#compute(encoder, 'compare', compared, [BANDS, side / COLUMNS_A_WORKGROUP, SETS_OF_SQUARES]);
      this.#compute(encoder, 'adjust', { 1: swatches, 2: harmonics, 5: tallies }, eachRun);
    });
    const sums = [0, 0];
    const parts = await this.gpu.read(agreements.buffer, new Float32Array(side * BANDS));
    for (const [at, part] of parts.entries()) sums[at % 2] += part;
    return { squaredError: sums[0], covered: sums[1] };
  }

  /** A step at a rate of zero changes nothing that is drawn. */
  measure(truth: Truth): Promise<Agreement> {
    return this.adjust(truth, [0, 0], 0);
  }

  [Symbol.dispose](): void {
    for (const { buffer } of Object.values(this.#buffers)) buffer.destroy();
  }

  *#copies(): Generator<[GPUBuffer, Float32Array | Int16Array]> {
    yield [this.#buffers.swatches.buffer, this.rows.values];
    if (this.rows.harmonics) yield [this.#buffers.harmonics.buffer, this.rows.harmonics];
  }

  /** Writes `Step` of shared.wgsl. */
  #describeStep({ orbit, side, weight }: Truth, shift: number[], rate: number): void {
    const { right, up, back } = axesOf(orbit);
    const focal = side / 2 / slopeOf(orbit.fieldOfView);
    const across = vec3.scaleAndAdd([], vec3.scale([], right, focal), back, shift[0]);
    const down = vec3.scaleAndAdd([], vec3.scale([], up, -focal), back, shift[1]);
    const toSight = [0, 1, 2].flatMap((axis) => [across[axis], down[axis], -back[axis], 0]);
    const step = Float32Array.of(...toSight, ...eyeOf(orbit), focal, ...shift, side, nearOf(orbit), 0, 0, rate, weight);
    new Uint32Array(step.buffer).set([this.rows.count, this.coefficients], 20);
    this.gpu.device.queue.writeBuffer(this.#buffers.step.buffer, 0, step);
  }

  #drawNumbers(submissions: Submissions, side: number): GPUTextureView {
    const { RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage;
    const target = (format: GPUTextureFormat, usage: GPUTextureUsageFlags): GPUTextureView =>
      this.gpu.uploads.texture({ size: [side, side], format, usage }).createView();
    const [numbers, depth] = cached(this.#targets, side, () => [
      target(NUMBER_FORMAT, RENDER_ATTACHMENT | TEXTURE_BINDING),
      target(DEPTH_FORMAT, RENDER_ATTACHMENT),
    ]);
    const { count } = this.rows;
    for (let slice = 0; slice < SLICES; slice++) {
      const [first, end] = [slice, slice + 1].map((part) => Math.floor((part * count) / SLICES));
      const loadOp = slice === 0 ? 'clear' : 'load';
      const pass = submissions.encoder.beginRenderPass({
        colorAttachments: [{ view: numbers, loadOp, storeOp: 'store' }],
        depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: loadOp, depthStoreOp: 'store' },
      });
      pass.setPipeline(this.#pipelines.numbers);
      pass.setViewport(-side, -side, 3 * side, 3 * side, 0, 1);
      pass.setVertexBuffer(0, this.#buffers.corners.buffer);
      pass.draw(3 * (end - first), 1, 3 * first);
      pass.end();
      submissions.submit();
    }
    return numbers;
  }

  #compute(
    encoder: GPUCommandEncoder,
    name: 'project' | 'compare' | 'adjust',
    bindings: Bindings,
    groups: number[],
  ): void {
    const pipeline = this.#pipelines[name];
    const resources = Object.entries({ 0: this.#buffers.step, ...bindings });
    const entries = resources.map(([binding, resource]) => ({ binding: Number(binding), resource }));
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, this.gpu.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(groups[0], groups[1], groups[2]);
    pass.end();
  }
}
