import { AssetError } from '../../core/errors.ts';
import { Toolkit, Uploads } from '../layer.ts';
import type { Renderer } from '../renderer.ts';
import type { JobMessage } from './protocol.ts';

const ERROR_KINDS: GPUErrorFilter[] = ['internal', 'validation', 'out-of-memory'];
const PROGRESS_INTERVAL_MS = 250;

const toolkits = new WeakMap<GPUDevice, Toolkit>();

/** The GPU, as one job holds it. */
export class Gpu<Piece = never> implements Disposable {
  readonly device: GPUDevice;
  readonly toolkit: Toolkit;
  /** Freed when the job ends. */
  readonly uploads: Uploads;
  #pieces = 0;
  #lastProgress = performance.now();

  constructor(
    readonly renderer: Renderer,
    private readonly tell: (message: JobMessage) => Promise<void>,
  ) {
    this.device = renderer.device;
    this.toolkit = toolkits.get(this.device) ?? new Toolkit(this.device);
    toolkits.set(this.device, this.toolkit);
    this.uploads = new Uploads(this.toolkit);
  }

  /** Runs `work`, and throws the error that the GPU would otherwise keep to itself. */
  async checked<Result>(work: () => Result): Promise<Result> {
    const { device } = this;
    for (const kind of ERROR_KINDS) device.pushErrorScope(kind);
    const outcome = new Promise<Result>((resolve) => resolve(work()));
    const [result, ...errors] = await Promise.all([outcome, ...ERROR_KINDS.map(() => device.popErrorScope())]);
    const error = errors.find((found) => found !== null);
    if (!error) return result;
    const cause = error.message.split('\n')[0];
    throw new AssetError('gpu-error', `The GPU could not draw it: ${cause} Try a smaller picture or a smaller input.`);
  }

  /**
   * Submits what `record` encodes and waits for it, which counts as progress. Keep each short: a driver's
   * watchdog ends a submission of about two seconds.
   */
  async submit(record: (encoder: GPUCommandEncoder) => void): Promise<void> {
    await this.checked(() => {
      const encoder = this.device.createCommandEncoder();
      record(encoder);
      this.device.queue.submit([encoder.finish()]);
    });
    await this.device.queue.onSubmittedWorkDone();
    if (performance.now() - this.#lastProgress < PROGRESS_INTERVAL_MS) return;
    this.#lastProgress = performance.now();
    await this.tell({ type: 'progress' });
  }

  /** Fills an array from the start of a buffer that has the usage `COPY_SRC`. */
  async read<Into extends ArrayBufferView>(source: GPUBuffer, into: Into): Promise<Into> {
    const size = into.byteLength;
    const staging = this.device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    try {
      await this.submit((encoder) => encoder.copyBufferToBuffer(source, 0, staging, 0, size));
      await staging.mapAsync(GPUMapMode.READ);
      new Uint8Array(into.buffer, into.byteOffset, size).set(new Uint8Array(staging.getMappedRange()));
      return into;
    } finally {
      staging.destroy();
    }
  }

  /** Hands the task a part of the result ahead of the rest. Leave its arrays alone until this settles. */
  send(piece: Piece): Promise<void> {
    return this.tell({ type: 'piece', index: this.#pieces++, piece });
  }

  [Symbol.dispose](): void {
    this.uploads.destroy();
  }
}
