// Uploads a mesh past a device's largest buffer, then a small one, and prints how each went.
import { findAdapter } from '../../src/render/gpu/adapter.ts';
import { Gpu } from '../../src/render/gpu/job.ts';
import { Renderer } from '../../src/render/renderer.ts';

const mesh = (floats) => ({
  positions: new Float32Array(floats),
  normals: new Float32Array(9),
  uvs: new Float32Array(6),
  indices: Uint32Array.of(0, 1, 2),
  batches: [{ firstIndex: 0, indexCount: 3, material: { color: [1, 1, 1, 1], alpha: 'opaque', unlit: true } }],
});

// It has WebGPU's least limits. A mesh past the adapter's own would take gigabytes.
const device = await (await findAdapter()).requestDevice();
const renderer = new Renderer(device, GPUBufferUsage.MAP_READ);
const gpu = new Gpu(renderer, async () => {});
const upload = (floats) =>
  gpu
    .checked(() => renderer.upload({ meshes: [mesh(floats)] }))
    .then(
      ({ layers }) => ({ layers: layers.length }),
      ({ code, message }) => ({ code, message }),
    );
const outcomes = [await upload(device.limits.maxBufferSize / 4 + 2), await upload(9)];
process.stdout.write(JSON.stringify(outcomes), () => process.exit());
