import fc from 'fast-check';
import { mat4 } from 'gl-matrix';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { orbitFrom } from '../../src/render/camera.ts';
import { GpuHost } from '../../src/render/gpu/host.ts';
import { withoutHidden } from '../../src/render/gpu/occlusion.ts';
import { coatsOf } from '../../src/render/mesh-coats.ts';
import { card, draw } from './support.ts';

const host = new GpuHost();
test.after(() => host.close());

function joined(parts) {
  const all = (name) => parts.flatMap((part) => [...part[name]]);
  let [vertices, indices] = [0, 0];
  const shifted = parts.map((part) => {
    const moved = {
      indices: part.indices.map((index) => index + vertices),
      batches: [{ ...part.batches[0], firstIndex: indices, indexCount: part.indices.length }],
    };
    vertices += part.positions.length / 3;
    indices += part.indices.length;
    return moved;
  });
  return {
    positions: Float32Array.from(all('positions')),
    normals: Float32Array.from(all('normals')),
    indices: Uint32Array.from(shifted.flatMap((part) => [...part.indices])),
    batches: shifted.flatMap((part) => part.batches),
  };
}

/** How many triangles each coat keeps, from the front. */
function keptOf(...cards) {
  const mesh = joined(cards);
  const size = { width: 64, height: 64 };
  const sight = { orbit: orbitFrom([0, 0, 5], [0, 0, 0], 45), size, area: { left: 0, top: 0, ...size } };
  const counts = [];
  const coats = mesh.batches.flatMap((batch) => coatsOf(batch, mesh));
  withoutHidden(mesh, coats, sight, ({ length }) => counts.push(length / 3));
  return counts;
}

test('what lies behind a solid is left out, but not behind glass, nor in the same plane', () => {
  const small = (z) => card({}, { z, half: 0.5 });
  assert.equal(keptOf(small(-1), card()), [0, 2]);
  assert.equal(keptOf(small(-1), card({ alpha: 'blend', color: [1, 1, 1, 0.5] })), [2, 2]);
  assert.equal(keptOf(small(0), card()), [2, 2]);
});

test('an outline stays if it is wide enough to reach past what hides its surface', () => {
  const outlined = (scale) =>
    card({ shading: { outline: { width: { scale }, color: [0, 0, 0, 1] } } }, { z: -2, half: 0.2 });
  assert.equal(keptOf(outlined(0.01), card()), [0, 0, 2]);
  assert.equal(keptOf(outlined(1.5), card()), [0, 2, 2]);
});

test('any heap of triangles, with the eye outside it or within, is drawn as if none were left out', async () => {
  const MATERIALS = [
    {},
    { frontOnly: true },
    { backOnly: true },
    { alpha: 'blend' },
    { shading: { outline: { width: { scale: 0.05 }, color: [0, 0, 0, 1] } } },
    { shading: { outline: { width: { scale: 0.05 }, onScreen: true, color: [1, 1, 1, 1] } } },
  ];
  const place = fc.integer({ min: -1000, max: 1000 }).map((step) => step / 1000);
  const triangle = fc.tuple(fc.array(place, { minLength: 12, maxLength: 12 }), fc.constantFrom(0.03, 0.3, 1));
  const heap = fc.array(triangle, { minLength: 150, maxLength: 150 });
  const property = fc.asyncProperty(heap, fc.constantFrom(0.6, 4), async (triangles, distance) => {
    const parts = triangles.map(([numbers, size], index) => ({
      ...card({ ...MATERIALS[index % 6], color: [...numbers.slice(0, 3).map(Math.abs), 0.5] }),
      positions: numbers.slice(3).map((number, at) => numbers[at % 3] + size * number),
      normals: numbers.slice(3),
      indices: [0, 1, 2],
    }));
    const mesh = joined(parts);
    const shown = (transform) =>
      draw(
        host,
        { meshes: [{ ...mesh, transform }], framing: { points: mesh.positions } },
        { eye: [0, 0.1, distance], target: [0, 0, 0], view: undefined },
      );
    // A mesh that is drawn twice is never sifted. The second copy is behind the eye.
    const whole = await shown([...mat4.create(), ...mat4.fromTranslation([], [0, 0, 100])]);
    const sifted = await shown([...mat4.create()]);
    const changed = whole.pixels.filter((byte, at) => byte !== sifted.pixels[at]).length;
    assert.ok(changed <= 6, `${changed} bytes differ`);
  });
  await fc.assert(property, { seed: 3, numRuns: 12, endOnFailure: true });
});

test.run();
