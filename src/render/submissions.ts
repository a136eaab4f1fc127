/**
 * Work that pauses after each submission but the last, where a caller may wait for the GPU. A driver's watchdog
 * ends a submission of two seconds, and llvmpipe holds every triangle that it has been given and not yet drawn.
 */
export type Paced<Result = void> = Generator<void, Result>;

/** Runs paced work with no waiting. */
export function atOnce<Result>(work: Paced<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** One command encoder after another. */
export class Submissions {
  #encoder: GPUCommandEncoder | undefined;

  constructor(private readonly device: GPUDevice) {}

  get encoder(): GPUCommandEncoder {
    this.#encoder ??= this.device.createCommandEncoder();
    return this.#encoder;
  }

  submit(): void {
    this.device.queue.submit([this.encoder.finish()]);
    this.#encoder = undefined;
  }
}
