import { messageOf } from '../../../core/errors.ts';
import type { Size } from '../../../render/camera.ts';
import { unpackParcel } from '../../../render/parcel.ts';
import { ADAPTER_OPTIONS, Renderer, requestDevice } from '../../../render/renderer.ts';
import type { Orbit } from '../../../render/scene.ts';
import type { Exhibit } from '../exhibit.ts';
import { Controls } from './controls.ts';

const NO_WEBGPU =
  'This browser has no WebGPU, which the viewer draws with. Open this address in a current Chrome, Edge, Firefox or Safari with graphics acceleration on (on Linux, Chrome may need chrome://flags/#enable-unsafe-webgpu), or make a picture with "vrkiln render".';

const canvas = document.querySelector('canvas') as HTMLCanvasElement;
const angles = document.querySelector('output') as HTMLOutputElement;
const status = document.querySelector('[role=status]') as HTMLElement;

function say(message: string): void {
  status.textContent = message;
}

async function quit(): Promise<void> {
  say('The viewer has stopped. You can close this tab.');
  // The command may have been ended already.
  await fetch('quit', { method: 'POST' }).catch(() => {});
}

function showAngles({ yaw, pitch }: Orbit): void {
  const rounded = (degrees: number): number => Math.round(degrees * 10) / 10;
  angles.value = `--yaw ${rounded(((yaw % 360) + 360) % 360)} --pitch ${rounded(pitch)}`;
}

/** Matches the canvas to the screen's pixels. */
function fitCanvas(longestSide: number): Size {
  const scale = Math.min(devicePixelRatio, longestSide / Math.max(canvas.clientWidth, canvas.clientHeight));
  const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
    Math.max(1, Math.round(side * scale)),
  );
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return { width, height };
}

/** A window that is narrower than the PNG still shows all that the PNG does. */
function widened(orbit: Orbit, aspect: number, { width, height }: Size): Orbit {
  const slope = Math.tan((orbit.fieldOfView * Math.PI) / 360) * Math.max(1, (aspect * height) / width);
  return { ...orbit, fieldOfView: (Math.atan(slope) * 360) / Math.PI };
}

function show(device: GPUDevice, { layers, background, home, aspect }: Exhibit): void {
  const surface = canvas.getContext('webgpu') as GPUCanvasContext;
  surface.configure({
    device,
    format: 'rgba8unorm',
    usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT,
  });
  const renderer = new Renderer(device, GPUBufferUsage.COPY_SRC);
  const scene = renderer.upload(layers);
  const controls = new Controls(home, canvas, redraw);
  let stale = false;
  let drawing = false;

  /** Draws only while something changes, and never gets ahead of a slow GPU. */
  async function redraw(): Promise<void> {
    stale = true;
    if (drawing) return;
    drawing = true;
    canvas.ariaBusy = 'true';
    while (stale) {
      await new Promise(requestAnimationFrame);
      stale = false;
      controls.walk();
      showAngles(controls.orbit);
      const size = fitCanvas(device.limits.maxTextureDimension2D);
      const shot = {
        orbit: widened(controls.orbit, aspect, size),
        size,
        area: { left: 0, top: 0, ...size },
        background,
      };
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToTexture(renderer.draw(scene, shot), { texture: surface.getCurrentTexture() }, size);
      device.queue.submit([encoder.finish()]);
      await device.queue.onSubmittedWorkDone();
    }
    canvas.ariaBusy = 'false';
    drawing = false;
  }
  new ResizeObserver(redraw).observe(canvas);
}

async function start(): Promise<void> {
  const adapter = await navigator.gpu?.requestAdapter(ADAPTER_OPTIONS);
  if (!adapter) return say(NO_WEBGPU);
  const [device, response] = await Promise.all([requestDevice(adapter), fetch('scene')]);
  device.lost.then(({ message }) => say(`The GPU stopped: ${message} Reload the page.`));
  device.onuncapturederror = ({ error }) => say(`The GPU could not draw it: ${error.message}`);
  const exhibit = unpackParcel<Exhibit>(await response.arrayBuffer());
  document.title = `${exhibit.title} - vrkiln`;
  say('');
  show(device, exhibit);
}

addEventListener('keydown', ({ key }) => key === 'Escape' && quit());
start().catch((error) => say(`The scene could not be shown: ${messageOf(error)}`));
