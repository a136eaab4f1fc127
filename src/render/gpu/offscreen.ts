import type { UploadedScene } from '../renderer.ts';
import type { Gpu } from './job.ts';
import type { Capture, RenderRequest } from './protocol.ts';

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
      const { buffer, bytesPerRow } = await gpu.checked(() => renderer.draw(scene, shot));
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
