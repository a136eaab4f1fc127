import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sampleSketch, sampleTilt } from '../../src/cli/samples/sketch.ts';
import { AssetError } from '../../src/core/errors.ts';
import { MAX_POINTS } from '../../src/data/trail/drawing.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { readDrawing } from '../../src/files/read-drawing.ts';
import { decodeQvPenJson } from '../../src/formats/strokes/qvpen-json.ts';
import { decodeQvPenLog } from '../../src/formats/strokes/qvpen-log.ts';
import { decodeSketch } from '../../src/formats/strokes/sketch.ts';
import { decodeTilt } from '../../src/formats/strokes/tilt.ts';
import { sandbox } from '../support/sandbox.ts';
import { shared, withShared } from '../support/shared.ts';
import { drawingJson, stroke } from './support.ts';

const red = stroke(
  [
    [1, 2, 3],
    [4, 5, 6],
  ],
  ['FF0000'],
  0.5,
);
const RED = { positions: [1, 2, 3, 4, 5, 6], width: 0.5, colors: [[1, 0, 0]] };
const plain = ({ strokes }) =>
  strokes.map(({ positions, width, colors }) => ({ positions: [...positions], width, colors }));
const fromJson = (json) => plain(decodeQvPenJson(Buffer.from(typeof json === 'string' ? json : JSON.stringify(json))));
const read = async (path) => (await standalone({}, (context) => readDrawing(path, context))).value;

function assertRefused(decode, code, message = '') {
  assert.throws(decode, (error) => {
    assert.is(error.code, code, error.message);
    assert.match(error.message, message);
    return true;
  });
}

const logLine = (message) => `2025.01.06 21:05:53 Log        -  ${message}\r\n\r\n`;
const logged = (item) => `[START]${btoa(typeof item === 'string' ? item : JSON.stringify(item))}[END]`;
const exported = (...strokes) =>
  ['[START_EXPORT]', ...strokes.map(logged), '[END_EXPORT]']
    .map((message) => logLine(`[QVPEN_EXPORTER] ${message}`) + logLine('[Behaviour] プレイヤー joined'))
    .join('');

test("every known form of QvPen's JSON gives the same stroke", () => {
  const { width, ...bare } = red;
  const forms = [
    { timestamp: '2025.01.06 21:05:53', fileName: '"positions": [9]', exportedData: [red] },
    [red],
    [{ ...bare, thickness: width }],
    { width, exportedData: [{ ...bare, width: 0 }] },
    [{ ...red, color: { type: 'gradient', value: ['#ff0000', 'FF0000'] } }],
    [{ ...red, color: '#FF0000' }],
    `\uFEFF${JSON.stringify([red], null, '\t').replaceAll('\n', '\r\n')}`,
    drawingJson(red).replace('[1,2,3', ` [${' '.repeat(40)}1.0 ,20E-01,0.3e+1`),
  ];
  for (const form of forms) assert.equal(fromJson(form), [RED]);
  assert.equal(fromJson([{ positions: [] }]), [{ positions: [], width: 0.005, colors: [[1, 1, 1]] }]);
});

test('numbers are read as JSON.parse reads them', () => {
  const number = fc.oneof(
    fc.float({ noNaN: true, noDefaultInfinity: true }),
    fc.double({ min: -1e4, max: 1e4, noNaN: true }),
  );
  const property = fc.property(fc.array(fc.array(fc.tuple(number, number, number))), fc.nat(4), (lines, indent) => {
    const json = JSON.stringify(
      lines.map((points) => stroke(points)),
      null,
      indent,
    );
    const expected = JSON.parse(json).map(({ positions }) => positions.map(Math.fround));
    assert.equal(
      fromJson(json).map(({ positions }) => positions),
      expected,
    );
  });
  fc.assert(property, { seed: 10 });
});

test('a malformed stroke is named by its number', () => {
  const faults = [
    [null, 'is null'],
    [{}, 'has no "positions"'],
    [{ positions: [1, 2, 3, 4] }, 'has 4 numbers'],
    [{ positions: [1, '2', 3] }, 'has "2" as value 2'],
    [{ positions: [1, 2, 1e39] }, 'has 1e+39 as value 3'],
    [{ positions: [[1, 2, 3]] }, 'has a list as value 1'],
    [{ ...red, width: 'wide' }, 'has "wide" as its "width"'],
    [{ ...red, color: { value: ['red'] } }, 'has "red" as a colour'],
    [{ ...red, color: { value: [] } }, 'has a "color" with no "value"'],
  ];
  for (const [bad, fault] of faults) assertRefused(() => fromJson([red, red, bad]), 'bad-stroke', `Stroke 3 ${fault}`);
  assertRefused(() => fromJson('[{"positions": [1, NaN, -Infinity]}]'), 'bad-stroke', 'Stroke 1 has "NaN" as value 2');
});

test('other JSON is refused with its cause', () => {
  const triangles = { brushes: [{ name: 'Ink', guid: 'f5c3' }], strokes: [{ brush: 0, v: 'AAAA', tri: 'AAAA' }] };
  assertRefused(() => fromJson(triangles), 'open-brush-json', 'Open Brush JSON export, which holds triangles');
  assertRefused(() => fromJson({ name: 'package' }), 'unknown-format');
  assertRefused(() => fromJson(drawingJson(red).slice(0, -8)), 'bad-json');
  assertRefused(() => fromJson(`[{"positions":[${'0,0,0,'.repeat(MAX_POINTS)}0,0,0]}]`), 'too-large');
});

test('a log gives its last whole export, or the one that is asked for', () => {
  const log = Buffer.from(exported(red) + exported(red, red) + exported() + exported(red, red, red).slice(0, 400));
  const warnings = [];
  assert.equal(plain(decodeQvPenLog(log, undefined, (_, message) => warnings.push(message))), [RED, RED]);
  assert.match(warnings.join(), '4 exports, and number 2');
  assert.equal(plain(decodeQvPenLog(log, 1)), [RED]);
  assert.equal(plain(decodeQvPenLog(log, 3)), []);
  assertRefused(() => decodeQvPenLog(log, 4), 'truncated');
  assertRefused(() => decodeQvPenLog(log, 5), 'no-export');
  assertRefused(() => decodeQvPenLog(Buffer.from(logLine('Hello'))), 'no-export');
});

test('a damaged stroke in a log is named by its number', () => {
  const decode = (log) => () => decodeQvPenLog(Buffer.from(log));
  assertRefused(decode(exported(red, '{"posit')), 'bad-stroke', 'Stroke 2 is not JSON');
  assertRefused(decode(exported(red, { positions: [1] })), 'bad-stroke', 'Stroke 2 has 1 number');
  assertRefused(decode(exported(red, red).replace('[END]', '')), 'bad-stroke', 'Stroke 1 is cut short');
  assertRefused(decode(exported('{"width": 0,005,"positions":[0,5,0,5,0,5]}')), 'bad-stroke', 'decimal commas');
});

test('a sketch is read from a .tilt, a bare zip and a folder', async () => {
  const sketch = sampleSketch([RED]);
  const tilt = sampleTilt(sketch);
  const absolute = Buffer.from(tilt);
  for (const { index } of absolute.toString('latin1').matchAll(new RegExp(`PK${String.fromCharCode(1, 2)}`, 'g'))) {
    absolute.writeUInt32LE(absolute.readUInt32LE(index + 42) + 16, index + 42);
  }
  absolute.writeUInt32LE(absolute.readUInt32LE(absolute.length - 6) + 16, absolute.length - 6);
  const box = sandbox({ relative: tilt, absolute, zip: tilt.subarray(16), 'folder/data.sketch': sketch });
  for (const name of ['relative', 'absolute', 'zip', 'folder']) assert.equal(plain(await read(box.path(name))), [RED]);
});

test("a stroke's scale applies, and extensions that are not known are passed over", () => {
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);
  const sketch = Buffer.concat([
    words(0xc576a5cd, 6, 0, 4, 99, 1, 0),
    floats(1, 0, 0, 1, 2.5),
    words(0b10 | (1 << 9) | (1 << 31), 1 << 7),
    floats(2),
    words(99, 8, 99, 99, 2),
    floats(10, 20, 30, 0, 0, 0, 1, 99, 40, 50, 60, 0, 0, 0, 1, 99),
  ]);
  assert.equal(plain({ strokes: decodeSketch(sketch) }), [RED]);
  assertRefused(() => decodeSketch(sketch.subarray(0, -1)), 'truncated', 'Stroke 1');
});

test('hidden layers are left out, and moved ones are moved', () => {
  const Layers = [
    { Visible: true, Transform: [[0, 0, 0], [0, 0, 0, 0], 0] },
    { Visible: false },
    { Visible: true, Transform: [[10, 0, 0], [0, 0, 0, 1], 2] },
  ];
  const tilt = sampleTilt(sampleSketch([0, 1, 2].map((layer) => ({ ...RED, layer }))), { Layers });
  assert.equal(plain(decodeTilt(tilt)), [RED, { ...RED, positions: [3, 4, 6, 9, 10, 12], width: 1 }]);
});

test('damage anywhere gives a drawing or an AssetError', () => {
  const files = [
    [decodeQvPenJson, Buffer.from(drawingJson(red, red))],
    [decodeQvPenLog, Buffer.from(exported(red))],
    [decodeTilt, sampleTilt(sampleSketch([RED, RED]), { Layers: [{ Transform: [[1, 0, 0], [0, 0, 0, 1], 1] }] })],
  ];
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 });
  const property = fc.property(
    fc.constantFrom(...files),
    changes,
    fc.option(fc.nat(600), { freq: 2 }),
    ([decode, file], bytes, cut) => {
      const damaged = Buffer.from(file).subarray(0, cut ?? file.length);
      for (const [at, value] of bytes) damaged[at % file.length] = value;
      try {
        return decode(damaged).strokes.every(({ positions }) => positions.every(Number.isFinite));
      } catch (error) {
        return error instanceof AssetError;
      }
    },
  );
  fc.assert(property, { seed: 11, numRuns: 4000 });
});

withShared(test)('inspect counts the strokes and points of real files', async () => {
  const expected = {
    'qvpen-gradient.json': ['qvpen-json', 6, 187],
    'openbrush-sketch1.tilt': ['tilt', 5, 912],
  };
  for (const [name, counts] of Object.entries(expected)) {
    const { stdout } = await sandbox().vrkiln('inspect', shared(`formats/samples/${name}`), '--json');
    const { kind, format, strokes, points } = JSON.parse(stdout);
    assert.equal([kind, format, strokes, points], ['trail', ...counts]);
  }
});

test.run();
