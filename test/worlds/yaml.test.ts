import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { stringify } from 'yaml';
import { parseDocument, parseUnityYaml, splitDocuments } from '../../src/formats/unity-yaml/documents.ts';
import { hexOf, pairsOf, referenceOf } from '../../src/formats/unity-yaml/values.ts';

const HEADER = '%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n';
const parse = (text) => parseUnityYaml(Buffer.from(text));
const codeIs = (code) => (error) => error.code === code;

test('agrees with a general YAML library on what that writes', () => {
  const key = fc.stringMatching(/^m_[A-Za-z]{1,6}$/);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.string({ unit: 'grapheme', maxLength: 30 }),
      fc.lorem({ maxCount: 20 }),
      fc.string(),
      fc.array(tie('value')),
      fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    ),
  }));
  const style = fc.record({
    indentSeq: fc.boolean(),
    defaultStringType: fc.constantFrom('QUOTE_SINGLE', 'QUOTE_DOUBLE'),
  });
  fc.assert(
    fc.property(value, style, (field, options) => {
      const text = stringify(
        { field },
        { ...options, defaultKeyType: 'PLAIN', lineWidth: 0, aliasDuplicateObjects: false },
      );
      assert.equal(parse(text), { field });
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('reads what general parsers refuse or round, with either line ending', () => {
  const text = `\uFEFF${HEADER}--- !u!114 &-8679921383154817045 stripped
MonoBehaviour:
  m_Script: {fileID: 9148816038824006474, guid: 00000000000000001e00000000000000,
    type: 3}
  m_Text: 'It''s

'
  m_Name: "\\u982D \\"A\\""
  long: folded over
    two lines
  empty: 
  star: *alias
  m_MeshMetrics[0]: 1
  pairs:
    data:
      first: a
      second: 1
    data:
      first: b
      second: 2
`;
  for (const saved of [text, text.replaceAll('\n', '\r\n')]) {
    const [document, ...others] = splitDocuments(Buffer.from(saved));
    assert.equal(
      [document.classId, document.fileId, document.stripped, others],
      [114, '-8679921383154817045', true, []],
    );
    const { m_Script, pairs, ...scalars } = parseDocument(document);
    assert.equal(referenceOf(m_Script), { fileId: '9148816038824006474', guid: '00000000000000001e00000000000000' });
    assert.equal(pairsOf(pairs), [
      ['a', '1'],
      ['b', '2'],
    ]);
    assert.equal(scalars, {
      m_Text: "It's\n",
      m_Name: '頭 "A"',
      long: 'folded over two lines',
      empty: '',
      star: '*alias',
      'm_MeshMetrics[0]': '1',
    });
  }
});

test('hex of any length is exact, and long hex is not copied', () => {
  for (const length of [0, 64, 4090, 4096, 8200, 100_000]) {
    const hex = 'a7'.repeat(length / 2);
    const bytes = Buffer.from(`first: ${hex}\r\ndata:\r\n  _typelessdata: ${hex}\r\nafter: 1\r\nlast: ${hex}`);
    const { first, data, after, last } = parseUnityYaml(bytes);
    assert.equal(
      [first, data._typelessdata, last].map((field) => hexOf(field).toString()),
      [hex, hex, hex],
    );
    assert.is(after, '1');
    if (length > 9000) assert.is(hexOf(first).buffer, bytes.buffer);
  }
});

test('names the cause of what it cannot read', () => {
  const split = (text) => () => splitDocuments(Buffer.from(text, 'latin1'));
  assert.throws(split('version https://git-lfs.github.com/spec/v1\n'), codeIs('lfs-pointer'));
  assert.throws(
    split('\0\0\x1f\xa0\0\0\x40\0\0\0\0\x11\0\0\x20\0\0\0\0\x002019.4.31f1\0'),
    codeIs('binary-serialized'),
  );
  assert.throws(split('hello'), codeIs('not-unity-yaml'));
  assert.throws(split(`${HEADER}--- !u!1 &x\n`), codeIs('bad-unity-yaml'));
  assert.throws(() => parse('a:\n  b: 1\n<<<<<<< HEAD\n  c: 2\n'), /merge conflict/);
  assert.throws(() => parse(`a: ${'['.repeat(100_000)}`), /nests more than/);
  assert.throws(() => parse(`a:\n${'- '.repeat(100_000)}b`), /nests more than/);
  assert.is(Object.getPrototypeOf(parse('__proto__: {a: 1}')), Object.prototype);
});

test('any text parses or is refused cleanly', () => {
  const piece = fc.constantFrom(...'{}[]\'"\\,:-#\n\r\t \0a'.split(''), ': ', '- ', '\n  ', 'data', '\\U');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
      try {
        parse(`a: ${pieces.join('')}`);
      } catch (error) {
        assert.is(error.code, 'bad-unity-yaml');
      }
    }),
    { seed: 2, numRuns: 5000 },
  );
});

test("a prefab's overrides read the same in Unity's usual form as in any other", () => {
  const lines = fc.tuple(
    fc.constantFrom('{fileID: 4, guid: ab, type: 3}', '{fileID: -4, guid: ab,\n      type: 3}', "{fileID: '}'}"),
    fc.constantFrom('m_Bones.Array.data[2]', "'m_Name'", 'Two words'),
    fc.constantFrom('', '-1.5e+3', '-', 'Two\n      lines', '[a]'),
    fc.constantFrom('{fileID: 0}', '{fileID: 0} # remark', '{fileID: 0}\n    more: 1', '{fileID: 0}\n\n    more: 1'),
  );
  fc.assert(
    fc.property(fc.array(lines, { minLength: 1 }), fc.constantFrom('\n', '\r\n'), (overrides, ending) => {
      const items = overrides.map(
        ([target, path, value, object]) =>
          `  - target: ${target}\n    propertyPath: ${path}\n    value: ${value}\n    objectReference: ${object}\n`,
      );
      const text = `list:\n${items.join('')}after: 1\n`.replaceAll('\n', ending);
      assert.equal(parse(text), parse(text.replaceAll('- target:', '- target: ')));
    }),
    { seed: 3, numRuns: 300 },
  );
});

test.run();
