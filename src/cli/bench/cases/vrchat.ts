import { chooseAxes } from '../../../capture/vrchat/axes.ts';
import { cutIntoCells } from '../../../capture/vrchat/cells.ts';
import { Comparison } from '../../../capture/vrchat/comparison.ts';
import { bakeOrder } from '../../../capture/vrchat/orders.ts';
import { spatialOrder } from '../../../data/splat/spatial-index.ts';
import { pickRows, type SplatTable, tableOf } from '../../../data/splat/table.ts';
import { decodeSplats } from '../../../formats/vrchat/decode.ts';
import { encodeLevel } from '../../../formats/vrchat/encode.ts';
import { sampleCaptureRows } from '../../samples/capture.ts';
import type { BenchCase, PreparedCase } from '../case.ts';

const COUNT = 8192;

function tableCase(name: string, prepare: (table: SplatTable) => Pick<PreparedCase, 'run' | 'dispose'>): BenchCase {
  return {
    name,
    prepare() {
      const table = tableOf(sampleCaptureRows(COUNT), 3);
      return {
        ...prepare(pickRows(table, spatialOrder(table))),
        bytes: table.rows.byteLength,
        item: 'splats',
        items: COUNT,
      };
    },
  };
}

export const cases: BenchCase[] = [
  tableCase('encode/vrchat', (table) => ({ run: () => encodeLevel(table) })),
  tableCase('decode/vrchat', (table) => {
    const level = encodeLevel(table);
    return { run: () => decodeSplats(level) };
  }),
  tableCase('kernel/baked-orders', (table) => {
    const root = cutIntoCells(
      table,
      new Uint32Array(COUNT).map((_, splat) => splat),
      null,
    );
    const axes = chooseAxes(table, 8);
    return { run: () => bakeOrder(table, root, 1, axes) };
  }),
  tableCase('kernel/blend-fit', (table) => {
    const comparison = new Comparison(table, table);
    return {
      run: () => comparison.compare({ eye: [1, -1, -2], target: [0, -0.6, 0], fov: 45, side: 128 }, 0, null, 1),
      dispose: () => comparison[Symbol.dispose](),
    };
  }),
];
