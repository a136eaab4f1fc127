import type { UploadedScene } from '../renderer.ts';
import type { Paced } from '../submissions.ts';
import type { Gpu } from './job.ts';
import type { Capture, RenderRequest } from './protocol.ts';

async function paced<Result>(work: Paced<Result>, gpu: Gpu<Capture>): Promise<Result> {
  for (;;) {
    const step = await gpu.checked(() => work.next());
    if (step.done) return step.value;
    await gpu.device.queue.onSubmittedWorkDone();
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
