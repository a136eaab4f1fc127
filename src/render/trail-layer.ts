import type { Layer, Toolkit, Uploads } from './layer.ts';
import { uploadRecords } from './records.ts';
import type { TrailLayer } from './scene.ts';
import recordsShader from './splat-records.wgsl';
import srgbShader from './srgb.wgsl';
import trailShader from './trail.wgsl';

const [POINT_FLOATS, KEY_FLOATS] = [8, 4];
const SEGMENT_VERTICES = 7;
/** A quad and a disc's triangle. */
const SEGMENT_INDICES = [0, 1, 2, 0, 2, 3, 6, 5, 4];
/** One list of indices serves every run of this many segments. */
const RUN = 8192;

function layoutOf(toolkit: Toolkit): GPUBindGroupLayout {
  const texture: GPUTextureBindingLayout = { sampleType: 'uint' };
  return toolkit.once('trail layout', () =>
    toolkit.layout(
      { visibility: GPUShaderStage.VERTEX, texture },
      { visibility: GPUShaderStage.FRAGMENT, texture },
      { visibility: GPUShaderStage.VERTEX, buffer: {} },
    ),
  );
}

function inkPipeline(toolkit: Toolkit): GPURenderPipeline {
  return toolkit.pipeline('trail', () => ({
    code: recordsShader + srgbShader + trailShader,
    layouts: [layoutOf(toolkit)],
    vertex: { entryPoint: 'expand' },
    fragment: { entryPoint: 'shade' },
    alphaToCoverage: true,
  }));
}

function runIndices(): Uint32Array {
  const { length } = SEGMENT_INDICES;
  return new Uint32Array(RUN * length).map(
    (_, at) => Math.floor(at / length) * SEGMENT_VERTICES + SEGMENT_INDICES[at % length],
  );
}

export function uploadTrail(uploads: Uploads, { points, keys, mirror }: TrailLayer): Layer {
  const { toolkit } = uploads;
  const count = points.length / POINT_FLOATS;
  const indices = uploads.buffer(toolkit.once('trail indices', runIndices), GPUBufferUsage.INDEX);
  const group = toolkit.bindGroup(
    layoutOf(toolkit),
    uploadRecords(uploads, points, count),
    uploadRecords(uploads, keys, keys.length / KEY_FLOATS),
    { buffer: uploads.buffer(Float32Array.of(...mirror, 0), GPUBufferUsage.UNIFORM) },
  );
  const each = RUN * Math.floor(toolkit.sliceTriangles / (RUN * 3));
  const slices = Array.from({ length: Math.ceil(count / each) }, (_, slice) => (pass: GPURenderPassEncoder) => {
    pass.setPipeline(inkPipeline(toolkit));
    pass.setBindGroup(1, group);
    pass.setIndexBuffer(indices, 'uint32');
    for (let first = slice * each; first < Math.min(count, (slice + 1) * each); first += RUN) {
      pass.drawIndexed(Math.min(RUN, count - first) * SEGMENT_INDICES.length, 1, 0, first * SEGMENT_VERTICES);
    }
  });
  return { slices: slices.slice(0, -1), draw: slices[slices.length - 1], usesAlphaToCoverage: true };
}
