import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { simplify } from '../../src/data/trail/polyline.ts';
import { sandbox } from '../support/sandbox.ts';
import { bake, drawingJson, pointsAlong, readBaked, segmentsIn, stroke } from './support.ts';

const PATTERN = [0, 1, 2, 0, 2, 3, 6, 5, 4];
const line = (count, colors) =>
  stroke(
    pointsAlong(count, (index) => [1 + index / 1000, 1, 1]),
    colors,
  );
const pointsOf = (baked) => segmentsIn(baked).map(({ newer }) => newer);

function assertNear(actual, expected, tolerance = 1e-5) {
  const [got, wanted] = [[actual].flat(2), [expected].flat(2)];
  const near = got.length === wanted.length && got.every((value, at) => Math.abs(value - wanted[at]) <= tolerance);
  assert.ok(near, `${got} is not ${wanted}`);
}

function assertLayout(baked) {
  const { vertices, indices, submeshes, bounds } = baked;
  const segments = segmentsIn(baked);
  assert.is(vertices.length, segments.length * 42);
  assert.is(indices.length, segments.length * 9);
  assert.ok(indices.every((index, at) => index === Math.floor(at / 9) * 7 + PATTERN[at % 9]));
  for (const { firstIndex, indexCount, firstVertex, vertexCount } of submeshes) {
    assert.equal([firstIndex / 9, indexCount / 9], [firstVertex / 7, vertexCount / 7]);
  }
  for (const [index, { older, newer, radius }] of segments.entries()) {
    const disc = [...newer, 0, 0, 0];
    const expected = [newer, older, newer, older, older, newer, older, newer, disc, disc, disc].flat();
    assert.ok(expected.every((value, at) => value === vertices[index * 42 + at]));
    assert.not.ok([...older, ...newer].includes(0));
    const own = submeshes.findLast(({ firstVertex }) => firstVertex <= index * 7).bounds;
    for (const { min, max } of [bounds, own]) {
      assert.ok(
        [older, newer].flat().every((value, at) => value - radius > min[at % 3] && value + radius < max[at % 3]),
      );
    }
  }
}

test('any drawing has the layout that the shader reads, with a segment for each point that moves', async () => {
  const coordinate = fc.constantFrom(0, -0, 1e-40, 0.5, -2);
  const repeated = fc.tuple(fc.tuple(coordinate, coordinate, coordinate), fc.integer({ min: 1, max: 3 }));
  const points = fc
    .array(repeated, { maxLength: 6 })
    .map((runs) => runs.flatMap(([point, times]) => Array(times).fill(point)));
  const colors = fc.constantFrom(['FF0000'], ['00FF00'], ['FF0000', '0000FF']);
  const strokes = fc.array(fc.tuple(points, colors, fc.constantFrom(0.01, 0.2)), { maxLength: 5 });
  const property = fc.asyncProperty(strokes, async (drawn) => {
    const baked = await bake(drawingJson(...drawn.map((parts) => stroke(...parts))), {}, { bands: 3 });
    assertLayout(baked);
    const expected = drawn.flatMap(([raw, , width]) => {
      const shown = raw.map((point) => point.map((value) => Math.fround(Math.abs(value) < 0.1 ? 1e-6 : value)).join());
      const moving = shown.filter((point, at) => point !== shown[at - 1]);
      return moving.map((point, at) => `${moving[at - 1] ?? point} ${point} ${width / 2}`);
    });
    const actual = segmentsIn(baked).map(({ older, newer, radius }) => `${older} ${newer} ${radius}`);
    assert.equal(actual.sort(), expected.sort());
    assert.is(baked.warnings.includes('empty-drawing'), expected.length === 0);
  });
  const dot = [[[0, 0, 0]], ['FF0000'], 0.01];
  await fc.assert(property, { seed: 8, numRuns: 80, examples: [[[]], [[[[], ['FF0000'], 0.01]]], [[dot, dot]]] });
});

test('indices widen to 32 bits only past 9,362 segments', async () => {
  for (const [count, bytes] of [
    [9362, 2],
    [9363, 4],
  ]) {
    const baked = await bake(drawingJson(line(count)));
    assert.is(baked.indices.BYTES_PER_ELEMENT, bytes);
    assertLayout(baked);
  }
});

test("placement is baked in, in Unity's order, and the prefab stays at the origin", async () => {
  const json = drawingJson(
    stroke([
      [1, 0, 0],
      [0, 0, 1],
    ]),
  );
  const baked = await bake(json, { scale: 2, rotate: [0, 90, 0], translate: [10, 20, 30] });
  assertNear(pointsOf(baked), [
    [10, 20, 28],
    [12, 20, 30],
  ]);
  assert.is(baked.materials[0].radius, 0.01);
  assert.match(baked.prefab, 'm_LocalPosition: {x: 0, y: 0, z: 0}\n  m_LocalScale: {x: 1, y: 1, z: 1}');
  assertNear(pointsOf(await bake(json, { rotate: [90, 90, 90] })), [
    [1, 0, 0],
    [0, -1, 0],
  ]);
});

test('width, color and emission replace what the file says', async () => {
  const json = drawingJson(line(3, ['FF0000', '00FF00']), stroke([[1, 2, 3]], ['0000FF'], 1));
  const { materials } = await bake(json, { width: 0.02, scale: 5, color: '#ff3300', emission: 2 });
  assert.equal(materials, [{ color: [2, 0.4, 0], radius: 0.01 }]);
});

test('a gradient is baked as bands by length, fewer where it is faint', async () => {
  const uneven = stroke(
    pointsAlong(400, (index) => [(index / 399) ** 2, 1, 1]),
    ['000000', 'FFFFFF'],
  );
  const baked = await bake(drawingJson(uneven), {}, { bands: 5 });
  assert.equal(
    baked.materials.map(({ color }) => color[0]),
    [0, 0.25, 0.5, 0.75, 1],
  );
  assertNear(
    baked.submeshes.map(({ bounds }) => bounds.max[0]),
    [0.21, 0.41, 0.61, 0.81, 1.01],
    0.005,
  );
  assert.is((await bake(drawingJson(line(100, ['000000', '000010'])))).materials.length, 2);
  assert.is((await bake(drawingJson(line(100, ['FF0000', 'FF0000'])))).materials.length, 1);
});

test('too many colours and widths are merged with their nearest', async () => {
  const strokes = pointsAlong(60, (index) => {
    const hex = (index % 2 ? 0xf00000 + index : 0x0000c0 + index).toString(16).padStart(6, '0');
    return stroke([[index + 1, 1, 1]], [hex], index % 3 ? 0.01 : 0.1);
  });
  const baked = await bake(drawingJson(...strokes), {}, { maxMaterials: 4 });
  assert.equal(baked.warnings, ['materials-merged']);
  assertLayout(baked);
  for (const { newer, color, radius } of segmentsIn(baked)) {
    const index = newer[0] - 1;
    assertNear([color[0], radius], [index % 2 ? 0xf0 / 255 : 0, index % 3 ? 0.005 : 0.05]);
  }
});

test('minDistance, simplify and smooth are off by default, and keep the ends', async () => {
  const zigzag = pointsAlong(101, (index) => [1 + index / 1000, 1 + (index % 2) / 2000, 1]);
  const pointsWith = async (options) => pointsOf(await bake(drawingJson(stroke(zigzag)), options));
  assertNear(await pointsWith({}), zigzag);
  assertNear(await pointsWith({ simplify: true }), [zigzag[0], zigzag[100]]);
  assertNear(
    await pointsWith({ minDistance: 0.0295 }),
    [0, 30, 60, 90, 100].map((index) => zigzag[index]),
  );
  const smoothed = await pointsWith({ smooth: true });
  assertNear([smoothed[0], smoothed[50], smoothed[100]], [zigzag[0], [1.05, 1.00025, 1], zigzag[100]]);
});

test('simplify stays within its tolerance, even on the line that is worst for it', () => {
  const walk = fc.array(fc.integer({ min: -5, max: 5 }), { minLength: 1, maxLength: 200 });
  const sawtooth = pointsAlong(5000, (index) => (index % 2 ? index : -index));
  const property = fc.property(walk, (heights) => {
    const kept = simplify(Float32Array.from(heights.flatMap((height, index) => [index, height, 0])), 2);
    assert.is(kept.at(-3), heights.length - 1);
    for (let at = 3; at < kept.length; at += 3) {
      const [across, up] = [kept[at] - kept[at - 3], kept[at + 1] - kept[at - 2]];
      for (let x = kept[at - 3]; x < kept[at]; x++) {
        const area = (x - kept[at - 3]) * up - (heights[x] - kept[at - 2]) * across;
        assert.ok(Math.abs(area) / Math.hypot(across, up) <= 2.0001);
      }
    }
  });
  fc.assert(property, { seed: 9, examples: [[sawtooth]] });
});

test('a drawing that a float cannot hold is refused', async () => {
  assert.is(await bake(drawingJson(line(2)), { scale: 1e40 }).catch(({ code }) => code), 'out-of-range');
});

test('a run keeps a tuned material and a .meta, and applies options to the rest', async () => {
  const manifest = (options) => `jobs: { art: { trails: "庭 #1.json", outputs: [trail], ${options} } }`;
  const box = sandbox({ '庭 #1.json': drawingJson(line(3, ['FF0000'])), 'jobs.yaml': manifest('') });
  const name = 'out/art/庭 #1.json';
  assert.is((await box.vrkiln('run', 'jobs.yaml')).code, 0);
  assert.match(box.text(`${name}.mat`), '{fileID: 4800000, guid: af0dc8b09e160004385a14f815a3aa3c, type: 3}');
  box.write(`${name}.mat`, box.text(`${name}.mat`).replace('r: 1, g: 0,', 'r: 1, g: 0.5,'));
  const meta = box
    .text(`${name}.mat.meta`)
    .replace(/guid: \w+/, `guid: ${'a'.repeat(32)}`)
    .replace('userData: ', 'userData: mine');
  box.write(`${name}.mat.meta`, meta);

  box.write('jobs.yaml', manifest('width: 0.04, color: "0000ff"'));
  assert.is((await box.vrkiln('run', 'jobs.yaml')).code, 0);
  assert.equal(readBaked(box, name).materials, [{ color: [1, 0.5, 0], radius: 0.02 }]);
  assert.is(box.text(`${name}.mat.meta`), meta);
});

test('unitypackage writes one file, the same each time', async () => {
  const box = sandbox({ 'a.json': drawingJson(line(3)) });
  const pack = (out) =>
    box.vrkiln('convert', 'a.json', '--to', 'trail', '--out', out, '--set', 'trail.unitypackage=true', '--json');
  const [{ stdout }] = await Promise.all([pack('one'), pack('two')]);
  assert.equal(
    JSON.parse(stdout).assets[0].outputs.map(({ path }) => path),
    ['a.json.unitypackage'],
  );
  assert.ok(box.read('one/a.json.unitypackage').equals(box.read('two/a.json.unitypackage')));
});

test.run();
