import { selectInfluences } from './influences.ts';
import type { BlendShape, Mesh, ShapeOffsets } from './model.ts';

function selectValues(values: Float32Array, width: number, sources: Uint32Array): Float32Array {
  const from = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const selected = new Uint32Array(sources.length * width);
  for (let vertex = 0; vertex < sources.length; vertex++) {
    for (let part = 0; part < width; part++) selected[vertex * width + part] = from[sources[vertex] * width + part];
  }
  return new Float32Array(selected.buffer);
}

/** Offsets for vertices that are not among the `sourceCount` are dropped. */
export function selectShape(shape: BlendShape, sources: Uint32Array, sourceCount: number): BlendShape {
  function load(): ShapeOffsets {
    const from = shape.load();
    const entryOf = new Int32Array(sourceCount).fill(-1);
    for (let entry = 0; entry < from.vertices.length; entry++) entryOf[from.vertices[entry]] = entry;
    const vertices = new Uint32Array(sources.length);
    const entries = new Uint32Array(sources.length);
    let count = 0;
    for (let vertex = 0; vertex < sources.length; vertex++) {
      if (entryOf[sources[vertex]] < 0) continue;
      vertices[count] = vertex;
      entries[count++] = entryOf[sources[vertex]];
    }
    return { vertices: vertices.slice(0, count), offsets: selectValues(from.offsets, 3, entries.subarray(0, count)) };
  }
  return { ...shape, load };
}

/** A mesh whose vertex v is a copy of vertex `sources[v]`. The caller replaces its `indices`. */
export function selectVertices(mesh: Mesh, sources: Uint32Array): Mesh {
  return {
    ...mesh,
    positions: selectValues(mesh.positions, 3, sources),
    normals: mesh.normals && selectValues(mesh.normals, 3, sources),
    tangents: mesh.tangents && selectValues(mesh.tangents, 4, sources),
    uv0: mesh.uv0 && selectValues(mesh.uv0, 2, sources),
    uv1: mesh.uv1 && selectValues(mesh.uv1, 2, sources),
    colors: mesh.colors && selectValues(mesh.colors, 4, sources),
    influences: mesh.influences && selectInfluences(mesh.influences, sources),
    blendShapes: mesh.blendShapes.map((shape) => selectShape(shape, sources, mesh.positions.length / 3)),
  };
}
