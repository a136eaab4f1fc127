import { AssetError } from '../core/errors.ts';
import { COLOR_FORMAT } from '../render/layer.ts';
import type { Renderer, Shot, UploadedScene } from '../render/renderer.ts';
import type { Capture, RenderRequest } from './protocol.ts';

const ROW_ALIGNMENT = 256;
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

async function capture(renderer: Renderer, scene: UploadedScene, shot: Shot, send: SendCapture): Promise<void> {
  const { device } = renderer;
  const size = [shot.area.width, shot.area.height];
  const bytesPerRow = Math.ceil((shot.area.width * 4) / ROW_ALIGNMENT) * ROW_ALIGNMENT;
  const resources: (GPUTexture | GPUBuffer)[] = [];
  try {
    const buffer = await checked(device, () => {
      const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
      const texture = device.createTexture({ size, format: COLOR_FORMAT, usage });
      const buffer = device.createBuffer({
        size: bytesPerRow * shot.area.height,
        usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
      });
      resources.push(texture, buffer);
      renderer.draw(scene, shot, texture.createView());
      const encoder = device.createCommandEncoder();
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, size);
      device.queue.submit([encoder.finish()]);
      return buffer;
    });
    await buffer.mapAsync(GPUMapMode.READ);
    await send({ pixels: new Uint8Array(buffer.getMappedRange()), bytesPerRow });
  } finally {
    for (const resource of resources) resource.destroy();
  }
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
    for (const shot of request.shots) await capture(renderer, scene, shot, send);
  } finally {
    uploaded?.uploads.destroy();
  }
}
