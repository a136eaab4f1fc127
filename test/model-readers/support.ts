import * as assert from 'uvu/assert';
import { encodeAsciiFbx, encodeBinaryFbx, integer } from '../../src/cli/samples/fbx-writer.ts';
import { AssetError } from '../../src/core/errors.ts';
import { decodeFbx } from '../../src/formats/fbx/index.ts';

export function assertClose(actual, expected, tolerance = 1e-5) {
  const close =
    actual.length === expected.length && [...actual].every((value, at) => Math.abs(value - expected[at]) <= tolerance);
  assert.ok(close, `${[...actual].slice(0, 24)} is not ${[...expected].slice(0, 24)}`);
}

export function assertRefused(load, code, words = /./) {
  assert.throws(load, (error) => error instanceof AssetError && error.code === code && words.test(error.message));
}

export const vectorsOf = (values, width = 3) =>
  Array.from({ length: values.length / width }, (_, index) => [...values.subarray(index * width, (index + 1) * width)]);

export const object = (type, id, name, subtype, ...children) => [type, [BigInt(id), { type, name }, subtype], children];

export const layer = (type, mapping, ...children) => [
  `LayerElement${type}`,
  [integer(0)],
  [['MappingInformationType', [mapping]], ...children],
];

/** A strip of `count` unit triangles, the nth starting at x = n. */
export const triangles = (count) => [
  ['Vertices', [new Float64Array(Array.from({ length: count }, (_, x) => [x, 0, 0, x + 1, 0, 0, x, 1, 0]).flat())]],
  ['PolygonVertexIndex', [Int32Array.from({ length: count * 3 }, (_, point) => (point % 3 === 2 ? ~point : point))]],
];

/** The sections of a file in metres. A link is [object, owner] or [object, owner, property]. */
export const sections = (objects, links) => [
  ['GlobalSettings', [], [['Properties70', [], [['P', ['UnitScaleFactor', 'double', '', '', 100]]]]]],
  ['Objects', [], objects],
  [
    'Connections',
    [],
    links.map(([id, owner, ...property]) => [
      'C',
      [property.length ? 'OP' : 'OO', BigInt(id), BigInt(owner), ...property],
    ]),
  ],
];

/** Runs `check` on the model of a binary file, and on that of the same file in ASCII. */
export function inBothEncodings(objects, links, check) {
  for (const encode of [encodeBinaryFbx, encodeAsciiFbx]) check(decodeFbx(encode(sections(objects, links))));
}
