import { mat4 } from 'gl-matrix';
import type { Vec3 } from '../../core/geometry.ts';
import type { Gaussians } from '../../data/splat/gaussians.ts';
import { orbitFrom } from '../camera.ts';
import type { Gpu } from '../gpu/job.ts';
import type { Orbit } from '../scene.ts';
import keepShader from './keep-truth.wgsl';

const WORKGROUP_SIDE = 8;

/** A square picture of a capture, in the axes of its rows. */
export interface View {
  eye: Vec3;
  target: Vec3;
  /** Degrees. */
  fov: number;
  /** Pixels, a multiple of 16. */
  side: number;
  /** How much each of its pixels counts; 1 by default. */
  weight?: number;
}

/** The Gaussians from one view: premultiplied display colour. */
export interface Truth {
  orbit: Orbit;
  side: number;
  weight: number;
  picture: GPUTextureView;
}

/** Draws the capture once from each view. The pictures last as long as the job. */
export async function drawTruths(
  gpu: Gpu,
  gaussians: Gaussians & { antialiased?: boolean },
  views: View[],
): Promise<Truth[]> {
  const { device, renderer, toolkit } = gpu;
  const pipeline = toolkit.once('keep truth', () =>
    device.createComputePipeline({
      layout: 'auto',
      compute: { module: device.createShaderModule({ code: keepShader }) },
    }),
  );
  const scene = await gpu.checked(() =>
    renderer.upload({ gaussians: [{ ...gaussians, transform: mat4.create() as Float32Array }] }),
  );
  const usage = GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.TEXTURE_BINDING;
  const truths: Truth[] = [];
  try {
    for (const { eye, target, fov, side, weight = 1 } of views) {
      await gpu.submit((encoder) => {
        const orbit = orbitFrom(eye, target, fov);
        const drawn = renderer.drawGaussians(scene, { orbit, size: { width: side, height: side } });
        const picture = gpu.uploads.texture({ size: [side, side], format: 'rgba8unorm', usage }).createView();
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, toolkit.bindGroup(pipeline.getBindGroupLayout(0), drawn.createView(), picture));
        pass.dispatchWorkgroups(side / WORKGROUP_SIDE, side / WORKGROUP_SIDE);
        pass.end();
        truths.push({ orbit, side, weight, picture });
      });
    }
  } finally {
    scene.uploads.destroy();
    renderer.releaseTargets();
  }
  return truths;
}
