import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { eyeOf, fitCamera, fitTurn, viewProjection } from '../../src/render/camera.ts';
import { assertNear } from './support.ts';

const CUBE = Float32Array.from(
  [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => [corner & 1, (corner >> 1) & 1, corner >> 2]),
);
const SIZE = { width: 400, height: 300 };

const whole = (min, max) => fc.integer({ min, max });
const boxes = fc
  .tuple(fc.tuple(whole(1, 9), whole(1, 9), whole(1, 9)), whole(-50, 50), whole(-4, 4))
  .map(([sides, offset, power]) => CUBE.map((unit, at) => (unit * sides[at % 3] + offset) * 10 ** power));
const pictures = fc.record({
  width: whole(50, 2000),
  height: whole(50, 2000),
  yaw: whole(-400, 400),
  pitch: whole(-90, 90),
});

function onScreen(points, orbit, size) {
  const matrix = viewProjection(orbit, size);
  return Array.from({ length: points.length / 3 }, (_, at) => vec3.transformMat4([], points.subarray(at * 3), matrix));
}

const furthest = (placed) => Math.max(...placed.flatMap(([x, y]) => [Math.abs(x), Math.abs(y)]));

test('the subject is whole, unclipped and as large as it can be, at any size, shape and angle', () => {
  const property = fc.property(boxes, pictures, (points, options) => {
    const orbit = fitCamera({ points }, options);
    const placed = onScreen(points, orbit, options);
    assert.ok(placed.every(([, , depth]) => depth > 0 && depth < 1));
    assert.ok(furthest(placed) < 0.9401);
    // Only a rod that points at the eye is held further off.
    const nearest = orbit.distance / 50 / Math.max(...placed.map(([, , depth]) => depth));
    assert.ok(furthest(placed) > 0.9399 || nearest < orbit.distance / 3);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test('a turn keeps one distance and target, and the subject is whole in every frame', () => {
  const property = fc.property(boxes, pictures, (points, options) => {
    const turn = fitTurn({ points }, options, 8);
    for (const [frame, orbit] of turn.entries()) {
      assert.equal(orbit, { ...turn[0], yaw: options.yaw + frame * 45 });
      assert.ok(furthest(onScreen(points, orbit, options)) < 0.9401);
    }
  });
  fc.assert(property, { seed: 4 });
});

test('yaw 90 looks from +Z, yaw 0 from +X, and a positive pitch from above', () => {
  const eye = (yaw, pitch) => eyeOf({ target: [0, 0, 0], distance: 2, yaw, pitch, fieldOfView: 45 });
  assertNear(eye(90, 0), [0, 0, 2], 1e-9);
  assertNear(eye(0, 0), [2, 0, 0], 1e-9);
  assertNear(eye(0, 90), [0, 2, 0], 1e-9);
});

test('angles come from yaw and pitch, then the named view, then the scene, then the three-quarter', () => {
  const angles = (framing, options) => {
    const { yaw, pitch } = fitCamera({ points: CUBE, ...framing }, { ...SIZE, ...options });
    return [yaw, pitch];
  };
  assert.equal(angles({}, {}), [60, 10]);
  assert.equal(angles({ yaw: 5, pitch: 6 }, {}), [5, 6]);
  assert.equal(angles({ yaw: 5, pitch: 6 }, { view: 'back' }), [270, 0]);
  assert.equal(angles({ frontYaw: 120 }, { view: 'side' }), [30, 0]);
  assert.equal(angles({}, { view: 'front', yaw: 0, pitch: 30 }), [0, 30]);
});

test('points that are not finite are ignored, and a subject with no size is refused', () => {
  const spoilt = Float32Array.of(...CUBE, Number.NaN, 0, 0, 0, Infinity, 0);
  assert.equal(fitCamera({ points: spoilt }, SIZE), fitCamera({ points: CUBE }, SIZE));
  for (const points of [new Float32Array(0), new Float32Array(9)]) {
    assert.throws(
      () => fitCamera({ points }, SIZE),
      (error) => error.code === 'nothing-drawn',
    );
  }
});

test('an exact camera is kept as it is given, and a turn carries it around its target', () => {
  const framing = { points: Float32Array.of(-1, -1, -1, 1, 1, 1), cutaway: true, orbit: { fieldOfView: 70 } };
  const size = { width: 4, height: 3 };
  const exact = { ...size, eye: [3, 2, 0], target: [1, 0, 0], yaw: 10 };
  const orbit = fitCamera(framing, exact);
  assertNear([...eyeOf(orbit), ...orbit.target, orbit.fieldOfView], [3, 2, 0, 1, 0, 0, 45], 1e-9);
  assert.ok(orbit.near < 0.01);
  assertNear(eyeOf(fitTurn(framing, exact, 4)[1]), [1, 2, 2], 1e-9);
  assertNear(eyeOf(fitCamera(framing, { ...exact, eye: [1, 5, 0] })), [1, 5, 0], 1e-9);
  const { target, fieldOfView } = fitCamera(framing, { ...size, target: [1, 0, 0], fov: 20 });
  assert.equal([target, fieldOfView], [[1, 0, 0], 20]);
  assert.throws(() => fitCamera(framing, { ...exact, eye: [1, 0, 0] }), /same point/);
});

test.run();
