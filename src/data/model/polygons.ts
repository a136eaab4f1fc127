import { AssetError } from '../../core/errors.ts';
import { type MeshArena, openMeshKernels } from '../../kernels/mesh.ts';
import { type WeldStream, weld, weldBytes } from '../../kernels/weld.ts';
import type { Mesh, Submesh } from './model.ts';

/** The steps allowed for cutting concave polygons. Even a maze of 40,000 corners takes a tenth of this. */
const WORK_PER_CORNER = 2000;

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
  const [corner, point, polygon] = [0, 1, 2].map(() => arena.allocate(Uint32Array, list.length));
  using _list = arena.scope();
  const count = arena.kernels.listCorners(
    arena.adopt(list).byteOffset,
    list.length,
    pointCount,
    corner.byteOffset,
    point.byteOffset,
    polygon.byteOffset,
  );
  if (count < 0) throw damaged(name, 'has a face with a vertex that is not there');
  return { count, elements: { corner, point, polygon } };
}

function scalePoints(arena: MeshArena, name: string, points: Float64Array, scale: number): Float32Array {
  const scaled = arena.allocate(Float32Array, points.length);
  using _doubles = arena.scope();
  if (!arena.kernels.scalePoints(arena.adopt(points).byteOffset, points.length, scale, scaled.byteOffset)) {
    throw damaged(name, 'has a position that is not a finite number');
  }
  return scaled;
}

/** Welds and triangulates polygons. Lines and lone points are dropped. */
export function triangulatePolygons<LayerName extends string>(
  name: string,
  polygons: Polygons<LayerName>,
): Triangulated<LayerName> {
  const { corners: list, materialCount } = polygons;
  const layers = (Object.entries(polygons.layers) as [LayerName, Layer | undefined][]).filter(
    (entry): entry is [LayerName, Layer] => entry[1] !== undefined,
  );
  const pointCount = Math.floor(polygons.points.length / 3);
  using arena = openMeshKernels(
    weldBytes(list.length, [{ values: polygons.points, width: 4 }, ...layers.map(([, layer]) => layer)]) +
      list.length * 84 +
      pointCount * 12 +
      polygons.polygonMaterials.byteLength +
      materialCount * 8,
  );
  const { kernels } = arena;
  const points = scalePoints(arena, name, polygons.points.subarray(0, pointCount * 3), polygons.scale);
  const { count, elements } = listCorners(arena, name, list, pointCount);

  // Vertices of different points stay apart even where they coincide, since bones and shapes may part them.
  const pointStream: WeldStream = { values: elements.point, width: 1 };
  const streams = layers.map(([, layer]): WeldStream => ({ ...layer, elements: elements[layer.per] }));
  const { vertexCount, remap, take } = weld(arena, count, [pointStream, ...streams]);
  const vertexPoints = new Uint32Array(take(pointStream));
  const attributes = Object.fromEntries(layers.map(([key], index) => [key, new Float32Array(take(streams[index]))]));

  const polygonMaterials = arena.adopt(polygons.polygonMaterials);
  const materials = [polygonMaterials.byteOffset, polygonMaterials.length, materialCount] as const;
  const cursors = arena.zeros(Uint32Array, materialCount);
  const order = arena.allocate(Uint32Array, materialCount);
  const polygonsAt = elements.polygon.byteOffset;
  const used = kernels.countByMaterial(polygonsAt, count, ...materials, cursors.byteOffset, order.byteOffset);
  const submeshMaterials = Array.from(order.subarray(0, used));
  let indexCount = 0;
  const submeshes = submeshMaterials.map((material): Submesh => {
    const submesh = { start: indexCount, count: cursors[material] };
    cursors[material] = indexCount;
    indexCount += submesh.count;
    return submesh;
  });

  const indices = arena.allocate(Uint32Array, indexCount);
  const positions = arena.allocate(Float32Array, vertexCount * 3);
  const pointsAt = arena.adopt(vertexPoints).byteOffset;
  kernels.fillColumn(positions.byteOffset, 3, vertexCount, points.byteOffset, pointCount, 3, false, pointsAt, 0, 0);
  const finished = kernels.triangulate(
    points.byteOffset,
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
  if (!finished) {
    throw new AssetError('too-large', `The mesh "${name}" has a face too tangled to cut up. Triangulate it.`);
  }
  return {
    positions: positions.slice(),
    indices: indices.slice(),
    submeshes,
    attributes: attributes as Triangulated<LayerName>['attributes'],
    vertexPoints,
    submeshMaterials,
  };
}
