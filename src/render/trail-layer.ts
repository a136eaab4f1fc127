import type { Layer, Toolkit, Uploads } from './layer.ts';
import type { TrailLayer } from './scene.ts';
import code from './trail.wgsl';

/** Texels in a row of a table, as in the shader. */
const ROW = 2048;
const TEXEL_FLOATS = 4;

function layoutOf(toolkit: Toolkit): GPUBindGroupLayout {
  const texture: GPUTextureBindingLayout = { sampleType: 'unfilterable-float' };
  return toolkit.once('trail layout', () =>
    toolkit.layout(
      { visibility: GPUShaderStage.VERTEX, texture },
      { visibility: GPUShaderStage.FRAGMENT, texture },
      { visibility: GPUShaderStage.VERTEX, buffer: {} },
    ),
  );
}

function inkPipeline(toolkit: Toolkit): GPURenderPipeline {
  const attributes = [0, 1].map(
    (at): GPUVertexAttribute => ({ shaderLocation: at, offset: at * 12, format: 'float32x3' }),
  );
  return toolkit.pipeline('trail', () => ({
    code,
    layouts: [layoutOf(toolkit)],
    vertex: { entryPoint: 'expand', buffers: [{ arrayStride: 24, attributes }] },
    fragment: { entryPoint: 'shade' },
    alphaToCoverage: true,
  }));
}

/** A list of four-float entries as a texture, since compatibility mode gives vertex shaders no storage buffers. */
function uploadTable(uploads: Uploads, entries: Float32Array): GPUTextureView {
  const size = [ROW, Math.floor(entries.length / TEXEL_FLOATS / ROW) + 1];
  const padded = new Float32Array(size[0] * size[1] * TEXEL_FLOATS);
  padded.set(entries);
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = uploads.texture({ size, format: 'rgba32float', usage });
  uploads.toolkit.device.queue.writeTexture({ texture }, padded, { bytesPerRow: ROW * TEXEL_FLOATS * 4 }, size);
  return texture.createView();
}

export function uploadTrail(uploads: Uploads, trail: TrailLayer): Layer {
  const { toolkit } = uploads;
  const vertices = uploads.buffer(trail.vertices, GPUBufferUsage.VERTEX);
  const indices = uploads.buffer(trail.indices, GPUBufferUsage.INDEX);
  const group = toolkit.bindGroup(
    layoutOf(toolkit),
    uploadTable(uploads, trail.segments),
    uploadTable(uploads, trail.keys),
    { buffer: uploads.buffer(Float32Array.of(...trail.mirror, 0), GPUBufferUsage.UNIFORM) },
  );
  return {
    draw(pass) {
      pass.setPipeline(inkPipeline(toolkit));
      pass.setBindGroup(1, group);
      pass.setVertexBuffer(0, vertices);
      pass.setIndexBuffer(indices, 'uint32');
      pass.drawIndexed(trail.indices.length);
    },
    usesAlphaToCoverage: true,
  };
}
