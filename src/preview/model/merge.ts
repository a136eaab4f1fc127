import { vec3 } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { clamp } from '../../core/numbers.ts';
import { srgbToLinear } from '../../core/srgb.ts';
import { bakeMesh } from '../../data/model/bake.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import { isInvisible } from '../../data/model/invisible.ts';
import type { Color, Material, Mesh, Model, ModelNode, Submesh } from '../../data/model/model.ts';
import { withNormals } from '../../data/model/normals.ts';
import { showsColors } from '../../data/model/vertex-colors.ts';
import type { Batch, SceneMesh } from '../../render/mesh-scene.ts';
import { type Part, splitIntoParts, withoutTiles } from './parts.ts';
import { drawnTextures, surfaceOf } from './surface.ts';

/** The triangles of every instance that uses one material. */
export interface MaterialRun extends Omit<Batch, 'material'> {
  material: Material;
  hasColors: boolean;
}

/** A model's drawn meshes in world space, in the renderer's arrays, before any texture is read. */
export interface MergedGeometry extends Omit<SceneMesh, 'batches'> {
  uvs: Float32Array;
  runs: MaterialRun[];
}

/** Whether a submesh hides its back faces, where its material does not say. */
export type CullingGuess = (mesh: Mesh, submesh: Submesh) => boolean;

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
    const byte = Math.round(clamp(from[sources[at >> 2] * 4 + (at % 4)], 0, 1) * 255);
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

/** A submesh as one material shows it. */
interface Shown {
  part: Part;
  colored: boolean;
  material?: Material;
}

/** Decides which run each submesh of each drawn node goes to. A mesh is prepared once, however often it is drawn. */
function place(model: Model, nodes: ModelNode[], runs: Map<Material, MaterialRun>, guess?: CullingGuess): Placement[] {
  const prepared = new Map<number, { mesh: Mesh; parts: Part[]; shown: Map<string, Shown> }>();
  const oneSided = new Map<Material, Material>();
  let paletteColorsUsed = 0;

  function show(mesh: Mesh, part: Part, slot: number, own: Material | undefined): Shown {
    const colored = showsColors(own ?? WHITE, mesh);
    if (!own) return { part, colored, material: colored ? WHITE : undefined };
    const isCulled = own.cullsBack === undefined && guess?.(mesh, mesh.submeshes[slot]);
    const material = isCulled ? cached(oneSided, own, () => ({ ...own, cullsBack: true })) : own;
    return { part: withoutTiles(part, mesh, own), colored, material };
  }

  return nodes.flatMap((node) => {
    const { mesh: index } = node;
    if (index === undefined || node.hidden) return [];
    const { mesh, parts, shown } = cached(prepared, index, () => {
      const mesh = withNormals({ ...model.meshes[index], tangents: undefined });
      return { mesh, parts: splitIntoParts(mesh), shown: new Map() };
    });
    const pieces = parts.flatMap((whole, slot) => {
      const own: Material | undefined = model.materials[node.materials[slot]];
      if (whole.indices.length === 0 || (own && isInvisible(own))) return [];
      const { part, colored, ...rest } = cached(shown, `${slot} ${node.materials[slot]}`, () =>
        show(mesh, whole, slot, own),
      );
      if (part.indices.length === 0) return [];
      const material = rest.material ?? PALETTE[paletteColorsUsed++ % PALETTE.length];
      const run = cached(runs, material, () => ({ material, firstIndex: 0, indexCount: 0, hasColors: false }));
      const offsetInRun = run.indexCount;
      run.indexCount += part.indices.length;
      run.hasColors ||= colored;
      return [{ part, run, colored, offsetInRun }];
    });
    return pieces.length > 0 ? [{ node, mesh, pieces }] : [];
  });
}

function middleOf(positions: Float32Array): Vec3 {
  const { min, max } = boundsOf([positions]);
  return vec3.lerp([0, 0, 0], min, max, 0.5) as Vec3;
}

/** Bakes drawn nodes into one set of arrays, with a run of indices for each material. Linear in the result. */
export function mergeGeometry(model: Model, nodes = model.nodes, guess?: CullingGuess): MergedGeometry {
  const runsByMaterial = new Map<Material, MaterialRun>();
  const placements = place(model, nodes, runsByMaterial, guess);
  const runs = [...runsByMaterial.values()];
  let indexCount = 0;
  for (const run of runs) {
    run.queue = run.material.renderOrder;
    run.firstIndex = indexCount;
    indexCount += run.indexCount;
  }
  const vertexCount = placements
    .flatMap(({ pieces }) => pieces)
    .reduce((sum, { part }) => sum + part.sources.length, 0);
  const positions = new Float32Array(vertexCount * 3);
  const normals = new Float32Array(vertexCount * 3);
  const uvs = new Float32Array(vertexCount * 2);
  const usesSecond = runs.some(({ material }) => drawnTextures(surfaceOf(material)).some(({ uvSet }) => uvSet === 1));
  const secondUvs = usesSecond ? new Float32Array(vertexCount * 2) : undefined;
  const colors = runs.some(({ hasColors }) => hasColors) ? new Uint8Array(vertexCount * 4).fill(255) : undefined;
  const indices = new Uint32Array(indexCount);

  let firstVertex = 0;
  for (const { node, mesh, pieces } of placements) {
    const baked = bakeMesh(model, node, mesh);
    // Baking makes new indices only to undo a mirror.
    const mirrored = baked.indices !== mesh.indices;
    const { uv0, uv1 = uv0 } = mesh;
    let centre: Vec3 | undefined;
    for (const { part, run, colored, offsetInRun } of pieces) {
      const { alphaMode, vertexColors, transmission } = run.material;
      // As in Unity, a mesh's submeshes lie equally far away, and so keep their order.
      if (!run.centre && (alphaMode === 'blend' || transmission)) run.centre = centre ??= middleOf(baked.positions);
      copyTriples(baked.positions, part.sources, positions, firstVertex);
      if (baked.normals) copyTriples(baked.normals, part.sources, normals, firstVertex);
      if (uv0) copyUvs(uv0, part.sources, uvs, firstVertex);
      if (uv1 && secondUvs) copyUvs(uv1, part.sources, secondUvs, firstVertex);
      if (colored && colors && mesh.colors)
        copyColors(mesh.colors, part.sources, colors, firstVertex, vertexColors === 'linear');
      copyIndices(part.indices, indices, run.firstIndex + offsetInRun, firstVertex, mirrored);
      firstVertex += part.sources.length;
    }
  }
  return { positions, normals, uvs, secondUvs, colors, indices, runs };
}
