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
  OCTAVES_BELOW_STEP,
  OPACITY_STEPS,
  orderBytes,
  orderPlanes,
  PLAIN_PLANES,
  PRECISION,
  slotsOf,
  splatTexels,
} from './layout.ts';

/** Splats, and entries of an order, that are in the arena at one time. */
const [SLICE, ENTRY_SLICE] = [8 * BLOCK, 2 ** 14];

function packSplats({ rows, stride }: SplatTable, shape: LevelShape, splats: Uint8Array, blocks: Float32Array): void {
  const planeCount = PLAIN_PLANES + harmonicPlanes(shape.shDegree);
  using arena = openVrchatKernels(4 * SLICE * (stride + planeCount));
  const slice = arena.allocate(Float32Array, SLICE * stride);
  const planes = arena.allocate(Uint8Array, 4 * SLICE * planeCount);
  const block = arena.allocate(Float32Array, 4);
  const { positionSteps, sizeSteps, turnSteps, colorZero, colorSteps } = PRECISION[shape.look];
  const steps = [positionSteps, sizeSteps, OCTAVES_BELOW_STEP * sizeSteps, turnSteps, OPACITY_STEPS, HARMONIC_STEPS];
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
  using arena = openVrchatKernels(5 * ENTRY_SLICE);
  const [words, picked] = [arena.allocate(Uint32Array, ENTRY_SLICE), arena.allocate(Uint8Array, ENTRY_SLICE)];
  for (let first = 0; first < groups.length; first += ENTRY_SLICE) {
    const slice = groups.subarray(first, first + ENTRY_SLICE);
    words.set(slice);
    for (let plane = 0; plane < orderPlanes(shape); plane++) {
      arena.kernels.bytePlane(words.byteOffset, slice.length, plane, picked.byteOffset);
      bytes.set(picked.subarray(0, slice.length), CHOICE_BYTES + plane * groups.length + first);
    }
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
