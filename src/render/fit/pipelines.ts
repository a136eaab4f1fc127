import { DEPTH_FORMAT, type Toolkit } from '../layer.ts';
import recordsShader from '../splat-records.wgsl';
import srgbShader from '../srgb.wgsl';
import compareShader from './compare.wgsl';
import numbersShader from './numbers.wgsl';
import sharedShader from './shared.wgsl';
import swatchesShader from './swatches.wgsl';

export const NUMBER_FORMAT: GPUTextureFormat = 'r32uint';

export interface FitPipelines extends Record<'project' | 'compare' | 'adjust', GPUComputePipeline> {
  numbers: GPURenderPipeline;
}

export function fitPipelines(toolkit: Toolkit, hasHarmonics: boolean): FitPipelines {
  const { device } = toolkit;
  return toolkit.once(`fit ${hasHarmonics}`, () => {
    const [swatches, numbers, compare] = [swatchesShader, numbersShader, compareShader].map((code) =>
      device.createShaderModule({ code: recordsShader + srgbShader + sharedShader + code }),
    );
    const compute = (module: GPUShaderModule, entryPoint: string, constants = {}): GPUComputePipeline =>
      device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint, constants } });
    const constants = { hasHarmonics: Number(hasHarmonics) };
    return {
      project: compute(swatches, 'project', constants),
      adjust: compute(swatches, 'adjust', constants),
      compare: compute(compare, 'compare'),
      numbers: device.createRenderPipeline({
        layout: 'auto',
        vertex: {
          module: numbers,
          buffers: [{ arrayStride: 16, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x4' }] }],
        },
        fragment: { module: numbers, targets: [{ format: NUMBER_FORMAT }] },
        depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: true, depthCompare: 'greater' },
      }),
    };
  });
}
