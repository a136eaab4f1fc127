import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { encodeMaterial } from '../../src/unity/write/material.ts';
import { mergeMaterial } from '../../src/unity/write/material-merge.ts';
import { shared, withShared } from '../support/shared.ts';

const reference = (digit, type = 2) => ({ fileID: 2800000, guid: String(digit).repeat(32), type });
const base = {
  name: 'garden',
  shader: reference(1, 3),
  keywords: ['_Swatch'],
  renderQueue: -1,
  textures: { _Geo: reference(2) },
  floats: { _Brightness: 1, _Gamma: 1, _Scale: 17.1 },
  colors: { _Tint: [1, 0.1, 1, 1] },
};
const withFloats = (floats) => ({ ...base, floats: { ...base.floats, ...floats } });
const merge = (text, next, known = true) =>
  mergeMaterial({
    file: 'garden.mat',
    text,
    base: known ? base : undefined,
    next,
    dataProperties: ['_Geo', '_SH', '_Scale'],
  });

/** What Unity does to a material in which someone changed the gamma, tiling, queue and keywords. */
const tune = (text) =>
  text
    .replace('_Gamma: 1', '_Gamma: 2.2\n    - _Mine: 0.000001')
    .replace('m_Scale: {x: 1, y: 1}', 'm_Scale: {x: 2, y: 1}')
    .replace('m_CustomRenderQueue: -1', 'm_CustomRenderQueue: 2500')
    .replace('m_InvalidKeywords: []', 'm_InvalidKeywords:\n  - _Mine')
    .replace(', type: 3}', ',\n    type: 3}')
    .concat('--- !u!114 &5\nMonoBehaviour:\n  version: 7\n');

test('an untouched material becomes the next one, whatever the two hold', () => {
  const named = (value) => fc.dictionary(fc.constantFrom('_A', '_B', '_B2', '_c'), value);
  const float = fc.constantFrom(0, 0.1, 1e-7, 3);
  const someReference = fc.nat(2).map((digit) => reference(digit));
  const material = fc.record({
    name: fc.constant('a: "b"'),
    shader: someReference,
    keywords: fc.subarray(['_X', '_Y', '_Z']),
    renderQueue: fc.constantFrom(-1, 2450),
    textures: named(fc.option(someReference)),
    floats: named(float),
    colors: named(fc.tuple(float, float, float, float)),
  });
  const property = fc.property(material, material, (before, next) => {
    const merged = mergeMaterial({
      file: 'a.mat',
      text: encodeMaterial(before),
      base: before,
      next,
      dataProperties: [],
    });
    assert.is(merged, encodeMaterial(next));
  });
  fc.assert(property, { seed: 4, numRuns: 200 });
});

test('tuned values stay, data is updated, and options reach what was not touched', () => {
  const next = { ...withFloats({ _Brightness: 3, _Gamma: 5, _Scale: 9 }), renderQueue: 3000 };
  next.textures = { _Geo: reference(3), _SH: reference(4) };
  const expected = tune(encodeMaterial({ ...next, renderQueue: -1, floats: { ...next.floats, _Gamma: 1 } }));
  const tuned = tune(encodeMaterial(base)).replace('_Scale: 17.1', '_Scale: 4');
  assert.is(merge(tuned, next), expected);
  const asOnWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  assert.is(merge(asOnWindows(tuned), next), asOnWindows(expected));
});

test('a material with nothing to update keeps its bytes', () => {
  const saved = tune(encodeMaterial(base)).replace('17.1', '17.1000004').replace('g: 0.1', 'g: 0.100000001');
  assert.is(merge(saved, base), saved);
  assert.is(merge(saved, base, false), saved);
});

test('a changed shader, a keyword turned off and a removed property stay so', () => {
  const { _Gamma, ...floats } = base.floats;
  const saved = encodeMaterial({ ...base, shader: reference(7, 3), keywords: [], floats });
  assert.is(merge(saved, { ...base, shader: reference(8, 3) }), saved);
});

test('with no base the file wins, except for data', () => {
  const merged = merge(encodeMaterial(base), { ...withFloats({ _Gamma: 5, _Scale: 9 }), keywords: ['_Other'] }, false);
  assert.is(merged, encodeMaterial(withFloats({ _Scale: 9 })));
});

test('a keyword that Unity moved to the invalid list is still switched off', () => {
  const saved = encodeMaterial({ ...base, keywords: [] }).replace(
    'm_InvalidKeywords: []',
    'm_InvalidKeywords:\n  - _Swatch',
  );
  assert.is(merge(saved, base), saved);
  assert.not.match(merge(saved, { ...base, keywords: [] }), '_Swatch');
});

withShared(test)('a material saved by Unity 2019 is merged in its own form', () => {
  const saved = readFileSync(shared('formats/samples/unity-material-v6-trail.mat'), 'utf8');
  const before = { ...base, keywords: [], textures: {}, floats: { _Scale: 0.005 }, colors: {} };
  const next = { ...before, keywords: ['_A', '_B'], floats: { _Scale: 0.01 } };
  assert.is(
    mergeMaterial({ file: 'a.mat', text: saved, base: before, next, dataProperties: [] }),
    saved.replace('- _Scale: 0.005', '- _Scale: 0.01').replace('m_ShaderKeywords: ', 'm_ShaderKeywords: _A _B'),
  );
});

test('what is no material is told apart from one whose changes cannot be read', () => {
  for (const text of ['', 'junk', encodeMaterial(base).slice(0, 800)]) assert.is(merge(text, base), null);
  const binary = `${'\0'.repeat(11)}\x16${'\0'.repeat(36)}2022.3.22f1\0`;
  const conflict = encodeMaterial(base).replace('    - _Gamma: 1\n', '<<<<<<< HEAD\n$&=======\n>>>>>>> other\n');
  for (const text of [binary, conflict]) assert.throws(() => merge(text, base), /Force Text/);
  assert.throws(
    () => merge(encodeMaterial(base).replace('    - _Gamma: 1', '  \t- _Gamma: {2'), base),
    /not valid YAML/,
  );
});

test.run();
