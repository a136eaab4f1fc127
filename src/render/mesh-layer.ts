import { vec3 } from 'gl-matrix';
import { cached } from '../core/cached.ts';
import { sum } from '../core/numbers.ts';
import { eyeOf } from './camera.ts';
import type { Sight } from './gaussian-layer.ts';
import { type Layer, OVER, type Toolkit, type Uploads } from './layer.ts';
import { type Coat, coatsOf, cullModeOf } from './mesh-coats.ts';
import { bindImages, materialLayouts, uploadValues } from './mesh-materials.ts';
import { type Program, programOf, SHADING_LIBRARY } from './mesh-program.ts';
import { isPlain, type SceneMesh } from './mesh-scene.ts';
import type { Attribute } from './mesh-writer.ts';

/** Calls `keep` for each coat in turn, with the indices of those of its triangles that may show. */
export type Sieve = (mesh: SceneMesh, coats: Coat[], sight: Sight, keep: (indices: Uint32Array) => void) => void;

const FORMATS: Record<Attribute, [format: GPUVertexFormat, arrayStride: number]> = {
  positions: ['float32x3', 12],
  normals: ['float32x3', 12],
  uvs: ['float32x2', 8],
  secondUvs: ['float32x2', 8],
  colors: ['unorm8x4', 4],
};

const BLENDS: Record<NonNullable<Coat['blend']>, GPUBlendState> = {
  over: OVER,
  add: { color: { srcFactor: 'one', dstFactor: 'one' }, alpha: OVER.alpha },
  multiply: { color: { srcFactor: 'zero', dstFactor: 'one-minus-src' }, alpha: OVER.alpha },
};

function bufferLayouts(attributes: Attribute[], isPlaced: boolean): GPUVertexBufferLayout[] {
  const layouts = attributes.map((name, shaderLocation): GPUVertexBufferLayout => {
    const [format, arrayStride] = FORMATS[name];
    return { arrayStride, attributes: [{ format, offset: 0, shaderLocation }] };
  });
  const columns = [0, 1, 2, 3].map(
    (column): GPUVertexAttribute => ({
      format: 'float32x3',
      offset: column * 16,
      shaderLocation: layouts.length + column,
    }),
  );
  return isPlaced ? [...layouts, { arrayStride: 64, stepMode: 'instance', attributes: columns }] : layouts;
}

function pipelineFor(toolkit: Toolkit, coat: Coat, program: Program, isPlaced: boolean): GPURenderPipeline {
  const { batch, alphaRange, blend, writesDepth, outline } = coat;
  const cullMode = cullModeOf(coat);
  const { topology = 'triangle-list' } = batch;
  return toolkit.pipeline(`${cullMode} ${topology} ${writesDepth} ${program.stages}`, () => ({
    code: SHADING_LIBRARY + program.stages,
    layouts: materialLayouts(toolkit, program.images.length),
    vertex: { buffers: bufferLayouts(program.attributes, isPlaced) },
    fragment: {},
    primitive: { cullMode, topology },
    blended: blend !== undefined,
    blend: blend && BLENDS[blend],
    depthWrite: writesDepth,
    // Where an outline has no width, it must not cover the back of its own surface.
    depthCompare: outline ? 'greater' : 'greater-equal',
    alphaToCoverage: alphaRange !== undefined && !blend,
  }));
}

export function uploadMesh(uploads: Uploads, mesh: SceneMesh, sieve?: Sieve): Layer {
  const coats = mesh.batches.filter(({ indexCount }) => indexCount > 0).flatMap((batch) => coatsOf(batch, mesh));
  if (coats.length === 0) return { draw: () => {} };

  const { transform } = mesh;
  const upload = (data: ArrayBufferView): GPUBuffer => uploads.buffer(data, GPUBufferUsage.VERTEX);
  const placements = transform ? [upload(Float32Array.from(transform))] : [];
  const buffers = new Map<Attribute, GPUBuffer>();
  const sift = isPlain(mesh) ? sieve : undefined;
  const indexBytes = sift ? 4 * sum(coats.map(({ batch }) => batch.indexCount)) : mesh.indices;
  const indices = uploads.buffer(indexBytes, GPUBufferUsage.INDEX);
  const programs = coats.map((coat) => programOf(coat, mesh));
  const values = uploadValues(uploads, programs);
  const draws = programs.map((program, index) => ({
    ...coats[index],
    range: { first: coats[index].batch.firstIndex, count: coats[index].batch.indexCount },
    pipeline: pipelineFor(uploads.toolkit, coats[index], program, transform !== undefined),
    images: bindImages(uploads, program.images),
    offset: values.offsets[index],
    vertices: program.attributes.map((name) => cached(buffers, name, () => upload(mesh[name] as ArrayBufferView))),
  }));
  // Outlines go last, when most of each is already hidden.
  const solid = draws.filter(({ blend }) => !blend).sort((a, b) => Number(!!a.outline) - Number(!!b.outline));
  let blended = draws.filter(({ blend }) => blend);

  function drawAll(pass: GPURenderPassEncoder, list: typeof draws): void {
    pass.setIndexBuffer(indices, 'uint32');
    for (const { pipeline, offset, images, vertices, range } of list) {
      if (range.count === 0) continue;
      pass.setPipeline(pipeline);
      pass.setBindGroup(1, values.group, [offset]);
      pass.setBindGroup(2, images);
      for (const [slot, buffer] of [...vertices, ...placements].entries()) pass.setVertexBuffer(slot, buffer);
      pass.drawIndexed(range.count, transform ? transform.length / 16 : 1, range.first);
    }
  }
  return {
    prepare(_, sight) {
      let [index, first] = [0, 0];
      sift?.(mesh, coats, sight, (kept) => {
        uploads.toolkit.device.queue.writeBuffer(indices, 4 * first, kept);
        draws[index++].range = { first, count: kept.length };
        first += kept.length;
      });
      const eye = eyeOf(sight.orbit);
      const distanceOf = ({ batch: { centre } }: Coat): number =>
        centre ? vec3.distance(eye, transform ? vec3.transformMat4([], centre, transform) : centre) : 0;
      blended = draws
        .filter(({ blend }) => blend)
        .sort((a, b) => (a.batch.queue ?? 0) - (b.batch.queue ?? 0) || distanceOf(b) - distanceOf(a));
    },
    draw: (pass) => drawAll(pass, solid),
    drawBlended: (pass) => drawAll(pass, blended),
  };
}
