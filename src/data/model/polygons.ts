import { AssetError } from '../../core/errors.ts';
import { type MeshArena, openMeshKernels } from '../../kernels/mesh.ts';
import { type WeldStream, weld, weldBytes } from '../../kernels/weld.ts';
import type { Mesh, Submesh } from './model.ts';

/** The steps allowed for cutting concave polygons. Even a maze of 40,000 corners takes a tenth of this. */
const WORK_PER_CORNER = 2000;
const NO_VALUES = new Uint32Array();

/** An attribute as FBX and OBJ keep it: a value, or the index of one, for each corner, point or polygon. */
export interface Layer extends Omit<WeldStream, 'elements'> {
  per: 'corner' | 'point' | 'polygon';
}

export interface Polygons<LayerName extends string> {
  /** x, y, z, to be multiplied by `scale`. */
  points: Float64Array;
  scale: number;
  /** The point of each corner. A polygon's last is complemented (`~point`). */
  corners: Int32Array;
  layers: Partial<Record<LayerName, Layer>>;
  /** One for each polygon, and at least one. A short list repeats its last; one out of range means 0. */
  polygonMaterials: Int32Array;
  materialCount: number;
}

export interface Triangulated<LayerName extends string> extends Pick<Mesh, 'positions' | 'indices' | 'submeshes'> {
  attributes: Partial<Record<LayerName, Float32Array>>;
  /** The point that each vertex came from. */
  vertexPoints: Uint32Array;
  /** The material of each submesh. As in Unity, they are in order of first use, and unused ones are left out. */
  submeshMaterials: number[];
}

interface Corners {
  count: number;
  /** For each corner that is kept, its element in a layer of each sort. */
  elements: Record<Layer['per'], Uint32Array>;
}

function damaged(name: string, fault: string): AssetError {
  return new AssetError('bad-model', `The mesh "${name}" ${fault}. The file is damaged: export it again.`);
}

function listCorners(arena: MeshArena, name: string, list: Int32Array, pointCount: number): Corners {
  const corner = arena.allocate(Uint32Array, list.length);
  const point = arena.allocate(Uint32Array, list.length);
  const polygon = arena.allocate(Uint32Array, list.length);
  // The kernel writes no further than it has read.
  corner.set(list);
  const listAt = corner.byteOffset;
  const count = arena.kernels.listCorners(
    listAt,
    list.length,
    pointCount,
    listAt,
    point.byteOffset,
    polygon.byteOffset,
  );
  if (count < 0) throw damaged(name, 'has a face with a vertex that is not there');
  return { count, elements: { corner, point, polygon } };
}

/** Where the points lie in the arena, as floats. */
function scalePoints(arena: MeshArena, name: string, points: Float64Array, pointCount: number, scale: number): number {
  const doubles = arena.allocate(Float64Array, points.length);
  doubles.set(points);
  if (!arena.kernels.scalePoints(doubles.byteOffset, pointCount * 3, scale, doubles.byteOffset)) {
    throw damaged(name, 'has a position that is not a finite number');
  }
  return doubles.byteOffset;
}

/** The triangles, in a submesh for each material. */
function cutPolygons(
  arena: MeshArena,
  name: string,
  { polygonMaterials, materialCount }: Polygons<string>,
  { count, elements }: Corners,
  pointsAt: number,
  remap: Uint32Array,
): Pick<Triangulated<string>, 'indices' | 'submeshes' | 'submeshMaterials'> {
  const { kernels } = arena;
  const listed = arena.allocate(Int32Array, polygonMaterials.length);
  listed.set(polygonMaterials);
  const materials = [listed.byteOffset, listed.length, materialCount] as const;
  const cursors = arena.allocate(Uint32Array, materialCount).fill(0);
  const order = arena.allocate(Uint32Array, materialCount);
  const polygonsAt = elements.polygon.byteOffset;
  const used = kernels.countByMaterial(polygonsAt, count, ...materials, cursors.byteOffset, order.byteOffset);
  const submeshes: Submesh[] = [];
  const submeshMaterials: number[] = [];
  let indexCount = 0;
  for (let index = 0; index < used; index++) {
    const material = order[index];
    const submesh = { start: indexCount, count: cursors[material] };
    submeshes.push(submesh);
    submeshMaterials.push(material);
    cursors[material] = indexCount;
    indexCount += submesh.count;
  }
  const indices = arena.allocate(Uint32Array, indexCount);
  const finished = kernels.triangulate(
    pointsAt,
    elements.point.byteOffset,
    polygonsAt,
    remap.byteOffset,
    count,
    ...materials,
    cursors.byteOffset,
    indices.byteOffset,
    arena.allocate(Uint8Array, count * 44).byteOffset,
    count * WORK_PER_CORNER,
  );
  if (finished) return { indices: indices.slice(), submeshes, submeshMaterials };
  throw new AssetError('too-large', `The mesh "${name}" has a face too tangled to cut up. Triangulate it.`);
}

/** Welds and triangulates polygons. Lines and lone points are dropped. */
export function triangulatePolygons<LayerName extends string>(
  name: string,
  polygons: Polygons<LayerName>,
): Triangulated<LayerName> {
  const { corners: list } = polygons;
  const names = (Object.keys(polygons.layers) as LayerName[]).filter((key) => polygons.layers[key]);
  const layers = names.map((key) => polygons.layers[key] as Layer);
  const pointCount = Math.floor(polygons.points.length / 3);
  using arena = openMeshKernels(
    weldBytes(list.length, [{ values: NO_VALUES, width: 1 }, ...layers]) +
      list.length * 84 +
      polygons.points.byteLength +
      polygons.polygonMaterials.byteLength +
      polygons.materialCount * 8,
  );
  const pointsAt = scalePoints(arena, name, polygons.points, pointCount, polygons.scale);
  const corners = listCorners(arena, name, list, pointCount);
  const { count, elements } = corners;

  // Vertices of different points stay apart even where they coincide, since bones and shapes may part them.
  const pointStream: WeldStream = { values: elements.point, width: 1 };
  const streams = layers.map(({ values, width, per, indices }) => ({
    values,
    width,
    elements: elements[per],
    indices,
  }));
  const { vertexCount, remap, take } = weld(arena, count, [pointStream, ...streams]);
  const vertexPoints = new Uint32Array(take(pointStream));
  const attributes: Triangulated<LayerName>['attributes'] = {};
  for (const [index, key] of names.entries()) attributes[key] = new Float32Array(take(streams[index]));

  const positions = arena.allocate(Float32Array, vertexCount * 3);
  const sourcesAt = arena.adopt(vertexPoints).byteOffset;
  arena.kernels.fillColumn(positions.byteOffset, 3, vertexCount, pointsAt, pointCount, 3, false, sourcesAt, 0, 0);
  const { indices, submeshes, submeshMaterials } = cutPolygons(arena, name, polygons, corners, pointsAt, remap);
  return { positions: positions.slice(), indices, submeshes, attributes, vertexPoints, submeshMaterials };
}
