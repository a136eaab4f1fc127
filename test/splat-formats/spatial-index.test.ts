import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { SpatialIndex, spatialOrder } from '../../src/data/splat/spatial-index.ts';

const pointsOf = (list) => ({ rows: Float32Array.from(list.flat()), stride: 3 });
const distance = (first, second) => Math.hypot(...first.map((value, axis) => value - second[axis]));

test('the order walks a grid in single steps, however far away a floater is', () => {
  const grid = Array.from({ length: 4096 }, (_, index) => [index & 15, (index >> 4) & 15, index >> 8]);
  for (const list of [grid, [...grid, [1e9, 1e9, 1e9]]]) {
    const order = [...spatialOrder(pointsOf(list))].filter((number) => number < grid.length);
    assert.is(new Set(order).size, grid.length);
    assert.ok(order.slice(1).every((number, index) => distance(grid[number], grid[order[index]]) === 1));
  }
});

test('the nearest rows are those that a search of all rows finds', () => {
  const coordinate = fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer({ min: -1e6, max: 1e6 }));
  const point = fc.tuple(coordinate, coordinate, coordinate);
  const lists = fc.array(point, { maxLength: 700, size: 'max' });
  const property = fc.property(lists, point, fc.integer({ min: 1, max: 9 }), (list, query, wanted) => {
    using index = new SpatialIndex(pointsOf(list));
    const { numbers, distances } = index.nearest(pointsOf([query]), wanted);
    const expected = list.map((other) => distance(other, query)).sort((first, second) => first - second);
    for (const [rank, found] of distances.entries()) {
      if (rank >= list.length) assert.is(found, Infinity);
      else {
        assert.ok(Math.abs(found - expected[rank]) <= 1e-6 * found);
        assert.ok(Math.abs(found - distance(list[numbers[rank]], query)) <= 1e-6 * found);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test.run();
