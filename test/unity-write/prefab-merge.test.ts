import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { encodePrefab } from '../../src/unity/write/prefab.ts';
import { mergePrefab } from '../../src/unity/write/prefab-merge.ts';
import { linksIn, parsePrefab } from '../../src/unity/write/saved-prefab.ts';

const reference = (digit) => ({ fileID: 2100000, guid: String(digit).repeat(32), type: 2 });
const part = (id, more = {}) => ({
  name: `Part ${id}`,
  id,
  position: [id, 0, 0],
  scale: [2, -2, 2],
  renderer: { mesh: reference(id), materials: [reference(id)], lit: true },
  ...more,
});
const prefab = (children, root = {}) => encodePrefab({ root: { name: 'garden', ...root }, children });
const merge = (text, base, next) => mergePrefab({ file: 'garden.prefab', text, base, next });
const objectsOf = (text) => new Map([...parsePrefab(text).objects].sort(([a], [b]) => a - b));

const withCollider = (text, id) =>
  text
    .replace(`  - component: {fileID: ${4e9 + id}}\n`, '$&  - component: {fileID: -881234567890123456}\n')
    .concat(
      `--- !u!65 &-881234567890123456\nBoxCollider:\n  m_GameObject: {fileID: ${1e9 + id}}\n  m_Size: {x: 1, y: 3, z: 1}\n`,
    );
const scaled = (text) => text.replace('m_LocalScale: {x: 1, y: 1, z: 1}', 'm_LocalScale: {x: 3, y: 3, z: 3}');

function assertWhole(text) {
  const { objects } = parsePrefab(text);
  for (const link of linksIn(text)) assert.ok(objects.has(link), `${link} leads nowhere`);
  for (const [id, { fields }] of objects) {
    const [father] = linksIn(fields.get('m_Father'));
    const [owner] = linksIn(fields.get('m_GameObject'));
    if (father) assert.ok(linksIn(objects.get(father).fields.get('m_Children')).includes(id));
    if (owner) assert.ok(linksIn(objects.get(owner).fields.get('m_Component')).includes(id));
  }
}

test('whatever the two prefabs hold, an edit stays and the result is whole', () => {
  const some = fc
    .tuple(fc.subarray([1, 2, 3]), fc.nat(2), fc.boolean(), fc.boolean())
    .map(([ids, x, collides, hasLods]) =>
      prefab(
        ids.map((id) => part(id, { position: [x, 0.1, 0], ...(collides && { collider: reference(x) }) })),
        hasLods
          ? { lodGroup: { center: [x, 0, 0], size: 1, levels: ids.map((id) => ({ height: 0.5 / id, ids: [id] })) } }
          : {},
      ),
    );
  const property = fc.property(some, some, fc.boolean(), (base, next, isKnown) => {
    const merged = merge(scaled(withCollider(base, 0)), isKnown ? base : undefined, next);
    assertWhole(merged);
    assert.match(merged, /x: 3, y: 3, z: 3.*BoxCollider/s);
    const generated = objectsOf(next);
    assert.is(objectsOf(merged).size, generated.size + 1);
    for (const [id, { classId, fields }] of objectsOf(merged)) {
      if ([23, 33, 64].includes(classId)) assert.equal([...fields], [...generated.get(id).fields]);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 150 });
});

test('a prefab with nothing to update keeps its bytes, as Unity saves it on any system', () => {
  const base = prefab([part(1)]);
  const saved = `\uFEFF${scaled(withCollider(base, 1)).replaceAll(', type: 2}', ',\n    type: 2}').replaceAll('\n', '\r\n')}`;
  assert.is(merge(saved, base, base), saved);
  assert.is(merge(saved, undefined, base).replace(/,\s+type/g, ''), saved.replace(/,\s+type/g, ''));
});

test('a part that was moved and scaled keeps the change when its data moves', () => {
  const [base, saved, next, expected] = [
    [1, 2],
    [1.5, 4],
    [10, 3],
    [10.5, 6],
  ].map(([x, size]) => prefab([part(1, { position: [x, 0, 0], scale: [size, -size, size] })]));
  assert.is(merge(saved, base, next), expected);
});

test("a material that someone put in a slot follows that slot's ink", () => {
  const [base, saved, next, expected] = [
    [1, 2],
    [1, 9],
    [2, 3],
    [9, 3],
  ].map((digits) => prefab([], { renderer: { mesh: reference(0), materials: digits.map(reference), lit: false } }));
  assert.is(merge(saved, base, next), expected);
});

test('a deleted part stays deleted, and a part that goes leaves what was added to it', () => {
  const base = prefab([part(1), part(2)]);
  const withoutFirst = prefab([part(2)]);
  assert.is(merge(withoutFirst, base, prefab([part(1, { collider: reference(5) }), part(2)])), withoutFirst);
  const merged = merge(withCollider(base, 2), base, prefab([part(1)]));
  assertWhole(merged);
  assert.match(merged, /Part 2.*BoxCollider/s);
  assert.not.match(merged, reference(2).guid);
});

test('a tuned level keeps its height when another is added', () => {
  const [base, saved, next, expected] = [[0.5], [0.7], [0.5, 0.1], [0.7, 0.1]].map((heights) =>
    prefab(
      heights.map((_, at) => part(at + 1)),
      { lodGroup: { center: [0, 0, 0], size: 1, levels: heights.map((height, at) => ({ height, ids: [at + 1] })) } },
    ),
  );
  assert.is(merge(saved, base, next), expected);
});

test("what is no prefab of vrkiln's is told apart from one whose changes cannot be read", () => {
  const base = prefab([part(1)]);
  for (const text of ['', 'junk', base.slice(0, 1500)]) {
    assert.is(merge(text, base, base), null);
  }
  assert.throws(() => merge(base.replaceAll('1000000000', '77'), base, base), /saved over/);
  assert.throws(() => merge(`${base}<<<<<<< HEAD\n`, base, base), /merge conflict/);
});

test.run();
