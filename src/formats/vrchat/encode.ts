import type { BakedOrder } from '../../data/splat/baked-order.ts';
import { coefficientCount } from '../../data/splat/source.ts';
import type { SplatTable } from '../../data/splat/table.ts';
import { openVrchatKernels } from '../../kernels/vrchat.ts';
import {
  BLOCK,
  blankTexture,
  blockCountOf,
  CHOICE_BYTES,
  HARMONIC_STEPS,
  harmonicPlanes,
  type Level,
  type LevelShape,
  OPACITY_STEPS,
  orderBytes,
  orderPlanes,
  PLAIN_PLANES,
  PRECISION,
  SIZE_ZERO,
  SIZES_AN_OCTAVE,
  slotsOf,
  splatTexels,
  TURN_STEPS,
} from './layout.ts';

/** Splats that are in the arena at one time. */
const SLICE = 8 * BLOCK;

function packSplats({ rows, stride }: SplatTable, shape: LevelShape, splats: Uint8Array, blocks: Float32Array): void {
  const planeCount = PLAIN_PLANES + harmonicPlanes(shape.shDegree);
  using arena = openVrchatKernels(4 * SLICE * (stride + planeCount));
  const slice = arena.allocate(Float32Array, SLICE * stride);
  const planes = arena.allocate(Uint8Array, 4 * SLICE * planeCount);
  const block = arena.allocate(Float32Array, 4);
  const { positionSteps, colorZero, colorSteps } = PRECISION[shape.look];
  const steps = [positionSteps, SIZES_AN_OCTAVE, SIZE_ZERO, TURN_STEPS, OPACITY_STEPS, HARMONIC_STEPS];
  const floats = new Uint32Array(Float32Array.of(...steps, colorZero, colorSteps).buffer);
  const packing = arena.adopt(Uint32Array.of(4 * stride, coefficientCount(shape.shDegree), 4 * SLICE, ...floats));
  for (let first = 0; first < shape.count; first += SLICE) {
    const length = Math.min(SLICE, shape.count - first);
    slice.set(rows.subarray(first * stride, (first + length) * stride));
    for (let done = 0; done < length; done += BLOCK) {
      const [from, to] = [slice.byteOffset + 4 * done * stride, planes.byteOffset + 4 * done];
      arena.kernels.packBlock(packing.byteOffset, from, Math.min(BLOCK, length - done), block.byteOffset, to);
      blocks.set(block, (4 * (first + done)) / BLOCK);
    }
    for (let plane = 0; plane < planeCount; plane++) {
      splats.set(
        planes.subarray(4 * SLICE * plane, 4 * (SLICE * plane + length)),
        4 * (plane * slotsOf(shape) + first),
      );
    }
  }
}

function packOrder({ choices, groups }: BakedOrder, shape: LevelShape): Uint8Array {
  const bytes = blankTexture(shape, 'orders', orderBytes(shape));
  bytes.set(choices);
  for (let plane = 0; plane < orderPlanes(shape); plane++) {
    const target = bytes.subarray(CHOICE_BYTES + plane * groups.length);
    for (let entry = 0; entry < groups.length; entry++) target[entry] = groups[entry] >> (8 * plane);
  }
  return bytes;
}

/** Splats with an order are Gaussians. Those with none are swatches, which their first two axes span. */
export function encodeLevel(table: SplatTable, order?: BakedOrder): Level {
  const { count, shDegree, antialiased = false } = table;
  const groupSize = order?.groupSize ?? 1;
  const axisCount = order ? order.groups.length / Math.ceil(count / groupSize) : 0;
  const shape: LevelShape = { look: order ? 'gaussian' : 'swatch', count, shDegree, antialiased, groupSize, axisCount };
  const nodes = order?.nodes ?? new Float32Array();
  const splats = blankTexture(shape, 'splats', 4 * splatTexels(shape));
  const tables = blankTexture(shape, 'tables', 16 * blockCountOf(shape) + nodes.byteLength);
  const floats = new Float32Array(tables.buffer);
  packSplats(table, shape, splats, floats);
  floats.set(nodes, 4 * blockCountOf(shape));
  return { ...shape, splats, tables, ...(order && { orders: packOrder(order, shape) }) };
}
