import { mat3, mat4, vec3 } from 'gl-matrix';
import { axesOf, eyeOf } from './camera.ts';
import harmonicsShader from './harmonics.wgsl';
import type { Layer, Toolkit, Uploads } from './layer.ts';
import { ROW, uploadRecords } from './records.ts';
import type { Orbit, SceneTexture, SplatLayer, SplatLook } from './scene.ts';
import colorShader from './splat-colors.wgsl';
import partShader from './splat-part.wgsl';
import recordsShader from './splat-records.wgsl';
import drawShader from './splats.wgsl';

const WORKGROUP = 128;
const PART_FLOATS = 28;
const NO_BRUSH: SceneTexture = { width: 1, height: 1, pixels: new Uint8Array(4) };

function layoutsOf(toolkit: Toolkit): Record<'part' | 'coloring' | 'drawing', GPUBindGroupLayout> {
  const { VERTEX, FRAGMENT, COMPUTE } = GPUShaderStage;
  const texture = { sampleType: 'uint' } as const;
  return toolkit.once('splat layouts', () => ({
    part: toolkit.layout({ visibility: VERTEX | COMPUTE, buffer: {} }, { visibility: VERTEX | COMPUTE, texture }),
    coloring: toolkit.layout(
      { visibility: COMPUTE, texture },
      { visibility: COMPUTE, storageTexture: { format: 'rgba16float' } },
    ),
    drawing: toolkit.layout(
      { visibility: VERTEX, texture },
      { visibility: VERTEX, texture: {} },
      { visibility: FRAGMENT, texture: {} },
      { visibility: FRAGMENT, sampler: {} },
    ),
  }));
}

function colorPipeline(toolkit: Toolkit, hasHarmonics: boolean): GPUComputePipeline {
  const { device } = toolkit;
  const { coloring, part } = layoutsOf(toolkit);
  return toolkit.once(`splat colors ${hasHarmonics}`, () =>
    device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [coloring, part] }),
      compute: {
        module: device.createShaderModule({ code: recordsShader + harmonicsShader + partShader + colorShader }),
        constants: { hasHarmonics: Number(hasHarmonics) },
      },
    }),
  );
}

function drawPipeline(toolkit: Toolkit, style: SplatLook['style']): GPURenderPipeline {
  const { part, drawing } = layoutsOf(toolkit);
  return toolkit.pipeline(`splats ${style}`, () => ({
    code: recordsShader + partShader + drawShader,
    layouts: [part, drawing],
    vertex: { entryPoint: `${style}Vertex` },
    fragment: { entryPoint: `${style}Fragment` },
    alphaToCoverage: true,
  }));
}

/** Which of the six sorts runs front to back: that of the camera's dominant forward axis in object space. */
function cardinalDirection(orbit: Orbit, toObject: mat4): number {
  const back = vec3.transformMat3([], axesOf(orbit).back, mat3.fromMat4([], toObject));
  const lengths = Array.from(back, Math.abs);
  const axis = lengths.lastIndexOf(Math.max(...lengths));
  return axis * 2 + (back[axis] < 0 ? 0 : 1);
}

export function uploadSplats(uploads: Uploads, { part, transform, look }: SplatLayer): Layer {
  const { toolkit } = uploads;
  const { device } = toolkit;
  const { count } = part;
  const layouts = layoutsOf(toolkit);
  const toObject = mat4.invert([], transform) ?? mat4.create();

  const uniforms = uploads.buffer(new Float32Array(PART_FLOATS), GPUBufferUsage.UNIFORM);
  const image = uploadRecords(uploads, part.image, count);
  const harmonics = part.harmonics ? uploadRecords(uploads, part.harmonics, count) : image;
  const rows = Math.ceil(count / ROW);
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
  const colors = uploads.texture({ size: [ROW, rows], format: 'rgba16float', usage }).createView();
  const brush = uploads.image(look.brush ?? NO_BRUSH);
  const partGroup = toolkit.bindGroup(layouts.part, { buffer: uniforms }, image);
  const coloringGroup = toolkit.bindGroup(layouts.coloring, harmonics, colors);
  const drawingGroups: GPUBindGroup[] = [];
  let direction = 0;

  return {
    prepare(encoder, { orbit }) {
      const eye = vec3.transformMat4([], eyeOf(orbit), toObject);
      const shading = [part.shImpact, look.brightness, look.gamma, look.emission, look.style === 'obeloid' ? 1 : 1.4];
      device.queue.writeBuffer(uniforms, 0, Float32Array.of(...transform, ...eye, part.customScale, ...shading));
      direction = cardinalDirection(orbit, toObject);
      drawingGroups[direction] ??= toolkit.bindGroup(
        layouts.drawing,
        uploadRecords(uploads, part.order.subarray(direction * count, (direction + 1) * count), count),
        colors,
        brush,
        toolkit.sampler({ magFilter: 'linear', minFilter: 'linear' }),
      );

      const pass = encoder.beginComputePass();
      pass.setPipeline(colorPipeline(toolkit, part.harmonics !== null));
      pass.setBindGroup(0, coloringGroup);
      pass.setBindGroup(1, partGroup);
      pass.dispatchWorkgroups(ROW / WORKGROUP, rows);
      pass.end();
    },

    usesAlphaToCoverage: true,

    draw(pass) {
      pass.setPipeline(drawPipeline(toolkit, look.style));
      pass.setBindGroup(1, partGroup);
      pass.setBindGroup(2, drawingGroups[direction]);
      pass.draw(count * 3);
    },
  };
}
