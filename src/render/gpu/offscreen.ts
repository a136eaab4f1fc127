import { AssetError } from '../../core/errors.ts';
import type { Renderer, UploadedScene } from '../renderer.ts';
import type { Capture, RenderRequest } from './protocol.ts';

const ERROR_KINDS: GPUErrorFilter[] = ['internal', 'validation', 'out-of-memory'];

/** Runs `work`, and throws the error that the GPU would otherwise keep to itself. */
async function checked<Result>(device: GPUDevice, work: () => Result): Promise<Result> {
  for (const kind of ERROR_KINDS) device.pushErrorScope(kind);
  const outcome = new Promise<Result>((resolve) => resolve(work()));
  const [result, ...errors] = await Promise.all([outcome, ...ERROR_KINDS.map(() => device.popErrorScope())]);
  const error = errors.find((found) => found !== null);
  if (!error) return result;
  const cause = error.message.split('\n')[0];
  throw new AssetError('gpu-error', `The GPU could not draw it: ${cause} Try a smaller picture or a smaller input.`);
}

/** The pixels are valid only until the promise settles. */
type SendCapture = (capture: Capture) => Promise<void>;

/** Uploads a scene once, then draws and reads back each shot in turn. */
export async function renderOffscreen(renderer: Renderer, request: RenderRequest, send: SendCapture): Promise<void> {
  let uploaded: UploadedScene | undefined;
  try {
    const scene = await checked(renderer.device, () => {
      uploaded = renderer.upload(request.layers);
      return uploaded;
    });
    for (const shot of request.shots) {
      const { buffer, bytesPerRow } = await checked(renderer.device, () => renderer.draw(scene, shot));
      await buffer.mapAsync(GPUMapMode.READ);
      await send({ pixels: new Uint8Array(buffer.getMappedRange()), bytesPerRow });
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
