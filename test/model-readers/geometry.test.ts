import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';
import { applyBlendShapes, transformMesh } from '../../src/data/model/bake.ts';
import { matrixOf } from '../../src/data/model/nodes.ts';
import { withNormals } from '../../src/data/model/normals.ts';
import { triangulatePolygons } from '../../src/data/model/polygons.ts';
import { decodeFbx } from '../../src/formats/fbx/index.ts';
import { openMeshKernels } from '../../src/kernels/mesh.ts';
import { weld, weldBytes } from '../../src/kernels/weld.ts';
import { assertClose, assertRefused, vectorsOf } from './support.ts';

function polygon(points) {
  const corners = Int32Array.from(points.keys(), (point) => (point + 1 < points.length ? point : ~point));
  const materials = { polygonMaterials: Int32Array.of(0), materialCount: 1 };
  return triangulatePolygons('', {
    points: new Float64Array(points.flat()),
    scale: 1,
    corners,
    layers: {},
    ...materials,
  });
}

function areaNormals({ positions, indices }) {
  const points = vectorsOf(positions);
  return vectorsOf(indices).map(([first, second, third]) =>
    vec3.cross([], vec3.subtract([], points[second], points[first]), vec3.subtract([], points[third], points[first])),
  );
}

/** Triangles that all face the outline's way, and add up to its area, cover it exactly. */
function assertCovers(outline, axis = 2, sign = 1) {
  const points = outline
    .map(([x, y]) => [x, y * sign, 5])
    .map((point) => point.map((_, at) => point[(at + 5 - axis) % 3]));
  const areas = areaNormals(polygon(points)).map((normal) => normal[axis] * sign);
  const area = outline.reduce((sum, [x, y], at) => sum + outline.at(at - 1)[0] * y - x * outline.at(at - 1)[1], 0);
  assert.is(areas.length, outline.length - 2);
  assertClose([areas.reduce((sum, each) => sum + Math.abs(each), 0) / area], [1]);
  assert.ok(areas.every((each) => each > -1e-6));
}

test('star-shaped polygons, quads included, are covered exactly in any plane', () => {
  const radii = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 3, maxLength: 60, size: 'max' });
  const property = fc.property(radii, fc.nat(2), fc.constantFrom(1, -1), (lengths, axis, sign) => {
    const outline = lengths.map((radius, at) =>
      [Math.cos, Math.sin].map((part) => radius * part((2 * Math.PI * at) / lengths.length)),
    );
    assertCovers(outline, axis, sign);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
  const dart = [
    [0, 0],
    [2, 1],
    [4, 0],
    [2, 4],
  ];
  for (const start of dart.keys()) assertCovers([...dart.slice(start), ...dart.slice(0, start)]);
});

const skyline = (heights) => [
  ...heights.map((_, x) => [x, 0]),
  [heights.length, 0],
  ...heights
    .flatMap((height, x) => [
      [x, height],
      [x + 1, height],
    ])
    .reverse(),
];

test('outlines with straight runs and doubled corners are covered exactly', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 30, size: 'max' }), (heights) =>
      assertCovers(skyline(heights)),
    ),
    { seed: 1, numRuns: 400 },
  );
  assertCovers(skyline(Array.from({ length: 10_000 }, (_, x) => 1 + ((x * x) % 7))));
});

test('a hole joined to the outline by a bridge stays open', () => {
  assertCovers([
    [0, 0],
    [6, 0],
    [6, 6],
    [0, 6],
    [0, 0],
    [2, 2],
    [2, 4],
    [4, 4],
    [4, 2],
    [2, 2],
  ]);
});

test('a face that crosses itself keeps its triangle count, and a huge tangle is refused', () => {
  const tangle = (count) => Array.from({ length: count }, (_, at) => [Math.sin(at * at), Math.cos(at * at * 3), 0]);
  assert.is(polygon(tangle(200)).indices.length, 198 * 3);
  const spikes = Array.from({ length: 100_000 }, (_, at) =>
    [Math.cos, Math.sin, () => 0].map((part) => (at % 2 ? 1 : 1000) * part((Math.PI * at) / 50_000)),
  );
  assertRefused(() => polygon(spikes), 'too-large', /Triangulate it/);
});

/** Two triangles that meet along the X axis at `degrees` from flat, with no vertex shared. */
function hinge(degrees) {
  const [y, z] = [Math.cos, Math.sin].map((part) => -part((degrees * Math.PI) / 180));
  const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, -0, 0, 0, 0, y, z);
  return {
    name: '',
    positions,
    indices: Uint32Array.of(0, 1, 2, 3, 4, 5),
    submeshes: [{ start: 0, count: 6 }],
    blendShapes: [],
  };
}

test('computed normals are smooth up to 60 degrees and creased beyond', () => {
  assertClose(withNormals(hinge(60)).normals.subarray(0, 3), [0, -0.5, Math.sqrt(0.75)], 1e-4);
  assertClose(withNormals(hinge(61)).normals.subarray(0, 3), [0, 0, 1]);
  assertClose(withNormals({ ...hinge(0), positions: new Float32Array(18) }).normals.subarray(0, 3), [0, 1, 0]);
});

test('computing normals keeps each corner its UV, weights and blend shapes', async () => {
  const { meshes } = decodeFbx(await sampleAvatarFbx({ triangles: 400, textureSize: 0 }));
  const cornersOf = (mesh) => {
    const { indices, positions, uv0, influences } = applyBlendShapes(mesh, [1]);
    return [...indices].map((vertex) => [
      ...positions.subarray(vertex * 3, vertex * 3 + 3),
      ...uv0.subarray(vertex * 2, vertex * 2 + 2),
      ...[influences.joints, influences.weights].flatMap((list) => [
        ...list.subarray(influences.offsets[vertex], influences.offsets[vertex + 1]),
      ]),
    ]);
  };
  for (const mesh of meshes) assert.equal(cornersOf(withNormals({ ...mesh, normals: undefined })), cornersOf(mesh));
  assert.ok(withNormals({ ...meshes[1], normals: undefined }).positions.length > meshes[1].positions.length);
});

test('a mirrored, unevenly scaled mesh keeps its normals square to its faces and outward', () => {
  const mesh = transformMesh(
    withNormals(hinge(100)),
    matrixOf({ translation: [1, 2, 3], rotation: [0.5, 0.5, 0.5, 0.5], scale: [-1, 5, 2] }),
  );
  for (const [triangle, normal] of areaNormals(mesh).entries()) {
    assertClose(vectorsOf(mesh.normals)[mesh.indices[triangle * 3]], vec3.normalize([], normal));
  }
});

test('welding merges exactly the equal rows, in order of first use', () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 9 }),
    fc.array(fc.nat(1), { maxLength: 900, size: 'max' }),
    (width, words) => {
      const count = Math.floor(words.length / width);
      const stream = { values: new Uint32Array(words.slice(0, count * width)), width };
      using arena = openMeshKernels(weldBytes(count, [stream]));
      const { remap, take } = weld(arena, count, [stream]);
      const rows = vectorsOf(stream.values, width).map(String);
      const distinct = [...new Set(rows)];
      assert.equal(
        [...remap],
        rows.map((row) => distinct.indexOf(row)),
      );
      assert.equal(vectorsOf(new Uint32Array(take(stream)), width).map(String), distinct);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.run();
