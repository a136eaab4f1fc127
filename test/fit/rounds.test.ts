import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { fitCapture } from '../../src/capture/fit/fit-capture.ts';
import { sampleCaptureRows } from '../../src/cli/samples/capture.ts';
import { memorySource } from '../../src/data/splat/source.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { regroup } from '../../src/render/fit/regroup.ts';
import { blankRows, FIELD, highest, SWATCH_FLOATS } from '../../src/render/fit/swatch-rows.ts';
import { planVisits } from '../../src/render/fit/visits.ts';
import { GpuHost } from '../../src/render/gpu/host.ts';

test('the highest scores are chosen in order, ties included, and never a zero', () => {
  assert.equal(highest(Float32Array.of(2, 0, 5, 2, 2), 3), [0, 2, 3]);
  assert.equal(highest(Float32Array.of(2, 0, 5), 3), [0, 2]);
  assert.equal(highest(Float32Array.of(2, 0, 5), 0), []);
});

test('a round returns to the views with most error, and to all alike where there is none', () => {
  const errors = Array.from({ length: 40 }, (_, view) => (view < 10 ? 8 : 1));
  const visits = planVisits(errors, 1);
  assert.ok(Math.abs(visits.length - 40) <= 4);
  assert.ok(visits.filter((view) => view < 10).length > visits.length / 2);
  assert.equal(planVisits([0, 0, 0], 1).sort(), [0, 1, 2]);
});

test('regrouping keeps the reserves, drops what is worth least, and halves what is most wrong', () => {
  const rows = blankRows(5, false);
  const swatches = [
    [0, 0],
    [0, 0],
    [3, 9],
    [2, 1],
    [0, 0],
  ];
  for (const [worth, error] of swatches) {
    const at = rows.count * SWATCH_FLOATS;
    rows.values.set([0, 0, rows.count++], at);
    rows.values[at + FIELD.turn + 3] = rows.values[at + FIELD.meanPixels] = 1;
    rows.values.set([worth, error], at + FIELD.worth);
  }
  regroup(rows, [1], 4);
  const column = (field) =>
    Array.from({ length: rows.count }, (_, index) => rows.values[index * SWATCH_FLOATS + field]);
  assert.equal(column(2), [1, 2, 3, 2]);
  assert.equal(column(0).map(Math.sign), [0, 1, 0, -1]);
});

test('a fit keeps within a smaller budget, and tells its task of progress', async () => {
  const host = new GpuHost();
  const heard = [];
  try {
    const capture = { ...memorySource(sampleCaptureRows(1500), 3), minOpacity: undefined };
    const { value } = await standalone({ gpuPort: host.connect((isQueued) => heard.push(isQueued)) }, (context) =>
      fitCapture(capture, { most: 400, shDegree: 0 }, context),
    );
    assert.ok(value.capture.count > 300 && value.capture.count <= 400);
    assert.ok(value.likeness > 18, `${value.likeness} dB`);
    assert.equal([...new Set(heard)], [false]);
  } finally {
    await host.close();
  }
});

test.run();
