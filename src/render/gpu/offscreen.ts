import { setImmediate } from 'node:timers/promises';
import type { UploadedScene } from '../renderer.ts';
import type { Paced } from '../submissions.ts';
import type { Gpu } from './job.ts';
import type { Capture, RenderRequest } from './protocol.ts';

const REST_MS = 0.5;
const NEVER_NOTIFIED = new Int32Array(new SharedArrayBuffer(4));

/** Each submission is recorded while the one before it is drawn. */
async function paced<Result>(work: Paced<Result>, gpu: Gpu<Capture>): Promise<Result> {
  let unfinished = 0;
  const finish = (): number => unfinished--;
  for (;;) {
    const step = await gpu.checked(() => work.next());
    if (step.done) return step.value;
    unfinished++;
    gpu.device.queue.onSubmittedWorkDone().then(finish, finish);
    // Dawn polls without a pause while it is awaited, which would take a core from a software adapter.
    for (await setImmediate(); unfinished > 1; await setImmediate()) Atomics.wait(NEVER_NOTIFIED, 0, 0, REST_MS);
  }
}

/** Uploads a scene once, then draws and reads back each shot in turn. */
export async function run(request: RenderRequest, gpu: Gpu<Capture>): Promise<void> {
  const { renderer } = gpu;
  let uploaded: UploadedScene | undefined;
  try {
    const scene = await gpu.checked(() => {
      uploaded = renderer.upload(request.layers);
      return uploaded;
    });
    for (const shot of request.shots) {
      const { buffer, bytesPerRow } = await paced(renderer.drawPaced(scene, shot), gpu);
      await buffer.mapAsync(GPUMapMode.READ);
      await gpu.send({ pixels: new Uint8Array(buffer.getMappedRange()), bytesPerRow });
      buffer.unmap();
    }
  } catch (error) {
    // They may be what the GPU had no room for.
    renderer.releaseTargets();
    throw error;
  } finally {
    uploaded?.uploads.destroy();
  }
}
