import { cached } from '../../core/cached.ts';
import { srgbToLinear } from '../../core/srgb.ts';
import { bakeMesh } from '../../data/model/bake.ts';
import { isInvisible } from '../../data/model/invisible.ts';
import type { Color, Material, Mesh, Model, ModelNode } from '../../data/model/model.ts';
import { withNormals } from '../../data/model/normals.ts';
import { showsColors } from '../../data/model/vertex-colors.ts';
import type { SceneMesh } from '../../render/scene.ts';

/** The triangles of every instance that uses one material. */
export interface MaterialRun {
  material: Material;
  firstIndex: number;
  indexCount: number;
  hasColors: boolean;
}

/** A model's drawn meshes in world space, in the renderer's arrays, before any texture is read. */
export interface MergedGeometry extends Omit<SceneMesh, 'batches'> {
  uvs: Float32Array;
  runs: MaterialRun[];
}

/** A submesh with only the vertices that it uses. */
interface Part {
  /** The mesh's vertex for each of the part's. */
  sources: Uint32Array;
  indices: Uint32Array;
}

/** For meshes with no material, so that neighbouring parts can be told apart. */
const PALETTE = [
  [0.72, 0.62, 0.52],
  [0.3, 0.45, 0.7],
  [0.7, 0.33, 0.28],
  [0.35, 0.58, 0.36],
  [0.75, 0.6, 0.22],
  [0.5, 0.36, 0.66],
  [0.25, 0.58, 0.6],
  [0.74, 0.42, 0.56],
].map((rgb, index): Material => ({ name: `palette ${index}`, color: [...rgb, 1] as Color, alphaMode: 'opaque' }));

/** For those whose vertices are coloured instead. */
const WHITE: Material = { name: 'white', color: [1, 1, 1, 1], alphaMode: 'opaque' };

const LINEAR_BYTES = Uint8Array.from({ length: 256 }, (_, value) => Math.round(srgbToLinear(value / 255) * 255));

function splitIntoParts(mesh: Mesh): Part[] {
  const places = new Int32Array(mesh.positions.length / 3).fill(-1);
  const order = new Uint32Array(places.length);
  return mesh.submeshes.map(({ start, count }) => {
    const indices = mesh.indices.slice(start, start + count);
    let used = 0;
    for (let at = 0; at < count; at++) {
      const vertex = indices[at];
      if (places[vertex] < 0) {
        order[used] = vertex;
        places[vertex] = used++;
      }
      indices[at] = places[vertex];
    }
    for (let at = 0; at < used; at++) places[order[at]] = -1;
    return { sources: order.slice(0, used), indices };
  });
}

function copyTriples(from: Float32Array, sources: Uint32Array, to: Float32Array, firstVertex: number): void {
  for (let vertex = 0, at = firstVertex * 3; vertex < sources.length; vertex++, at += 3) {
    const source = sources[vertex] * 3;
    to[at] = from[source];
    to[at + 1] = from[source + 1];
    to[at + 2] = from[source + 2];
  }
}

/** The renderer counts v from the top. */
function copyUvs(from: Float32Array, sources: Uint32Array, to: Float32Array, firstVertex: number): void {
  for (let vertex = 0, at = firstVertex * 2; vertex < sources.length; vertex++, at += 2) {
    to[at] = from[sources[vertex] * 2];
    to[at + 1] = 1 - from[sources[vertex] * 2 + 1];
  }
}

function copyColors(
  from: Float32Array,
  sources: Uint32Array,
  to: Uint8Array,
  firstVertex: number,
  isLinear: boolean,
): void {
  for (let at = 0; at < sources.length * 4; at++) {
    const byte = Math.round(Math.min(Math.max(from[sources[at >> 2] * 4 + (at % 4)], 0), 1) * 255);
    to[firstVertex * 4 + at] = isLinear ? byte : at % 4 === 3 ? 255 : LINEAR_BYTES[byte];
  }
}

function copyIndices(
  from: Uint32Array,
  to: Uint32Array,
  firstIndex: number,
  firstVertex: number,
  mirrored: boolean,
): void {
  const last = mirrored ? 0 : 2;
  for (let at = 0; at < from.length; at += 3) {
    to[firstIndex + at] = from[at + 2 - last] + firstVertex;
    to[firstIndex + at + 1] = from[at + 1] + firstVertex;
    to[firstIndex + at + 2] = from[at + last] + firstVertex;
  }
}

interface Placement {
  node: ModelNode;
  mesh: Mesh;
  pieces: { part: Part; run: MaterialRun; colored: boolean; offsetInRun: number }[];
}

/** Decides which run each submesh of each drawn node goes to. A mesh is prepared once, however often it is drawn. */
function place(model: Model, runs: Map<Material, MaterialRun>): Placement[] {
  const prepared = new Map<number, { mesh: Mesh; parts: Part[]; showsColors: Map<Material, boolean> }>();
  let paletteColorsUsed = 0;
  return model.nodes.flatMap((node) => {
    const { mesh: index } = node;
    if (index === undefined || node.hidden) return [];
    const shared = cached(prepared, index, () => {
      const mesh = withNormals({ ...model.meshes[index], tangents: undefined });
      return { mesh, parts: splitIntoParts(mesh), showsColors: new Map() };
    });
    const pieces = shared.parts.flatMap((part, slot) => {
      const own: Material | undefined = model.materials[node.materials[slot]];
      if (part.indices.length === 0 || (own && isInvisible(own))) return [];
      const colored = cached(shared.showsColors, own ?? WHITE, () => showsColors(own ?? WHITE, shared.mesh));
      const material = own ?? (colored ? WHITE : PALETTE[paletteColorsUsed++ % PALETTE.length]);
      const run = cached(runs, material, () => ({ material, firstIndex: 0, indexCount: 0, hasColors: false }));
      const offsetInRun = run.indexCount;
      run.indexCount += part.indices.length;
      run.hasColors ||= colored;
      return [{ part, run, colored, offsetInRun }];
    });
    return pieces.length > 0 ? [{ node, mesh: shared.mesh, pieces }] : [];
  });
}

/** Bakes every drawn node into one set of arrays, with a run of indices for each material. Linear in the result. */
export function mergeGeometry(model: Model): MergedGeometry {
  const runsByMaterial = new Map<Material, MaterialRun>();
  const placements = place(model, runsByMaterial);
  const runs = [...runsByMaterial.values()].sort(
    (a, b) => (a.material.renderOrder ?? 0) - (b.material.renderOrder ?? 0),
  );
  let indexCount = 0;
  for (const run of runs) {
    run.firstIndex = indexCount;
    indexCount += run.indexCount;
  }
  const vertexCount = placements
    .flatMap(({ pieces }) => pieces)
    .reduce((sum, { part }) => sum + part.sources.length, 0);
  const positions = new Float32Array(vertexCount * 3);
  const normals = new Float32Array(vertexCount * 3);
  const uvs = new Float32Array(vertexCount * 2);
  const colors = runs.some(({ hasColors }) => hasColors) ? new Uint8Array(vertexCount * 4).fill(255) : undefined;
  const indices = new Uint32Array(indexCount);

  let firstVertex = 0;
  for (const { node, mesh, pieces } of placements) {
    const baked = bakeMesh(model, node, mesh);
    // Baking makes new indices only to undo a mirror.
    const mirrored = baked.indices !== mesh.indices;
    for (const { part, run, colored, offsetInRun } of pieces) {
      const { texture, vertexColors } = run.material;
      const ownUvs = (texture?.uvSet === 1 && mesh.uv1) || mesh.uv0;
      copyTriples(baked.positions, part.sources, positions, firstVertex);
      if (baked.normals) copyTriples(baked.normals, part.sources, normals, firstVertex);
      if (texture && ownUvs) copyUvs(ownUvs, part.sources, uvs, firstVertex);
      if (colored && colors && mesh.colors)
        copyColors(mesh.colors, part.sources, colors, firstVertex, vertexColors === 'linear');
      copyIndices(part.indices, indices, run.firstIndex + offsetInRun, firstVertex, mirrored);
      firstVertex += part.sources.length;
    }
  }
  return { positions, normals, uvs, colors, indices, runs };
}
