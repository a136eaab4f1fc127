import type { Layer, Toolkit, Uploads } from './layer.ts';
import meshShader from './mesh.wgsl';
import {
  type Coat,
  coatsOf,
  MATERIAL_STRIDE,
  materialLayouts,
  textureBinder,
  uploadUniforms,
} from './mesh-materials.ts';
import type { SceneMesh } from './scene.ts';

const ATTRIBUTES: [format: GPUVertexFormat, arrayStride: number][] = [
  ['float32x3', 12],
  ['float32x3', 12],
  ['float32x2', 8],
  ['unorm8x4', 4],
];

function pipelineFor(toolkit: Toolkit, { batch: { material }, alphaRange, blended }: Coat): GPURenderPipeline {
  const constants = { textured: material.texture ? 1 : 0, masked: alphaRange ? 1 : 0, blended: blended ? 1 : 0 };
  const cullMode = material.frontOnly ? 'back' : 'none';
  return toolkit.pipeline(`mesh ${Object.values(constants)} ${cullMode}`, () => ({
    code: meshShader,
    layouts: materialLayouts(toolkit),
    vertex: {
      buffers: ATTRIBUTES.map(([format, arrayStride], shaderLocation) => ({
        arrayStride,
        attributes: [{ format, offset: 0, shaderLocation }],
      })),
    },
    fragment: { constants },
    primitive: { cullMode },
    blended,
    alphaToCoverage: alphaRange !== null && !blended,
  }));
}

export function uploadMesh(uploads: Uploads, mesh: SceneMesh): Layer {
  const coats = mesh.batches.filter(({ indexCount }) => indexCount > 0).flatMap((batch) => coatsOf(batch, mesh));
  if (coats.length === 0) return { draw: () => {} };

  const upload = (data: ArrayBufferView): GPUBuffer => uploads.buffer(data, GPUBufferUsage.VERTEX);
  const positions = upload(mesh.positions);
  const uvs = coats.some(({ batch }) => batch.material.texture) ? mesh.uvs : undefined;
  // For an attribute that the shader ignores, any buffer that is long enough will do.
  const optional = [uvs, mesh.colors].map((data) => (data ? upload(data) : positions));
  const attributes = [positions, upload(mesh.normals), ...optional];
  const indices = uploads.buffer(mesh.indices, GPUBufferUsage.INDEX);
  const uniforms = uploadUniforms(uploads, mesh, coats);
  const bindTexture = textureBinder(uploads);
  const draws = coats.map((coat, index) => ({
    ...coat,
    pipeline: pipelineFor(uploads.toolkit, coat),
    texture: bindTexture(coat.batch.material),
    offset: index * MATERIAL_STRIDE,
  }));

  function drawCoats(pass: GPURenderPassEncoder, blended: boolean): void {
    for (const [slot, buffer] of attributes.entries()) pass.setVertexBuffer(slot, buffer);
    pass.setIndexBuffer(indices, 'uint32');
    for (const { pipeline, offset, texture, batch } of draws.filter((draw) => draw.blended === blended)) {
      pass.setPipeline(pipeline);
      pass.setBindGroup(1, uniforms, [offset]);
      pass.setBindGroup(2, texture);
      pass.drawIndexed(batch.indexCount, 1, batch.firstIndex);
    }
  }
  return { draw: (pass) => drawCoats(pass, false), drawBlended: (pass) => drawCoats(pass, true) };
}
