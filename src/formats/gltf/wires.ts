import type { GLTF } from '@gltf-transform/core';
import type { DecoderModule } from 'draco3dgltf';
import { cached } from '../../core/cached.ts';
import { checkTriangleCount, zeroUnusable } from '../../data/model/limits.ts';
import type { ModelNode } from '../../data/model/model.ts';
import type { Wire } from '../../data/model/wire.ts';
import type { BufferViews } from './buffers.ts';
import { readColors } from './meshes.ts';
import { isSurface, readCorners, readVertexBlock } from './primitives.ts';

const [POINTS, LINES, LOOP] = [0, 1, 2];
/** Each is drawn by itself, so it counts against the limit as at least this many triangles do. */
const LEAST_SIZE = 1000;

/** Two indices for each segment. */
function segmentsOf(corners: Uint32Array, mode: number | undefined): Uint32Array {
  if (mode === LINES) return corners.subarray(0, corners.length - (corners.length % 2));
  const count = Math.max(mode === LOOP ? corners.length : corners.length - 1, 0);
  return Uint32Array.from({ length: count * 2 }, (_, at) => corners[((at + 1) >> 1) % corners.length]);
}

function readWire(
  views: BufferViews,
  draco: DecoderModule | undefined,
  primitive: GLTF.IMeshPrimitive,
): Omit<Wire, 'node'> {
  const block = readVertexBlock(views, draco, primitive, 0);
  const corners = readCorners(views, primitive, block);
  const isPoints = primitive.mode === POINTS;
  zeroUnusable(block.positions);
  return {
    material: primitive.material ?? -1,
    topology: isPoints ? 'point-list' : 'line-list',
    positions: block.positions,
    colors: readColors(views, block),
    indices: isPoints ? corners : segmentsOf(corners, primitive.mode),
  };
}

/** The points and lines that the nodes draw, if any do. */
export function readWires(
  views: BufferViews,
  draco: DecoderModule | undefined,
  nodes: ModelNode[],
): Wire[] | undefined {
  const byMesh = new Map<number, Omit<Wire, 'node'>[]>();
  let size = 0;
  const wires = nodes.flatMap(({ mesh }, node) => {
    if (mesh === undefined) return [];
    const own = cached(byMesh, mesh, () =>
      (views.json.meshes?.[mesh].primitives ?? [])
        .filter((primitive) => !isSurface(primitive) && primitive.attributes.POSITION !== undefined)
        .map((primitive) => readWire(views, draco, primitive)),
    );
    for (const { positions, indices } of own) size += Math.max(positions.length / 3, indices.length, LEAST_SIZE);
    checkTriangleCount(size);
    return own.map((wire) => ({ ...wire, node }));
  });
  return wires.length > 0 ? wires : undefined;
}
