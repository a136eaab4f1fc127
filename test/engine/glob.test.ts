import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { compileGlob } from '../../src/engine/plan/glob.ts';

const CASES = [
  ['*.ply', ['a.ply', 'A B.PLY'], ['a/b.ply', 'a.ply2']],
  ['**/*.ply', ['a.ply', 'x/y/a.ply'], ['x/a.spz']],
  ['x/**', ['x', 'x/a', 'x/a/b'], ['xy', 'y/x']],
  ['x/**/a', ['x/a', 'x/y/z/a'], ['xa', 'x/ya']],
  ['a**b', ['ab', 'axb'], ['a/b']],
  ['?.ply', ['a.ply', '🌸.ply'], ['.ply', 'ab.ply', '/.ply']],
  ['[a-c][!0-9]', ['bx'], ['b1', 'dx', 'b/']],
  ['[[:digit:]]*', ['1a'], ['a1']],
  ['* [old].ply', ['a [old].ply', 'a o.ply'], ['a old.ply']],
  ['[z-a]*', ['[z-a]1'], ['b']],
  ['*.{ply,s{pz,og}}', ['a.ply', 'a.sog'], ['a.s', 'a.{ply']],
  ['{a/**,b}/c', ['a/x/c', 'b/c'], ['b/x/c']],
  ['scan{8..12}.ply', ['scan8.ply', 'scan09.ply', 'scan12.ply'], ['scan7.ply', 'scan13.ply']],
  ['{a}(1)|+{,[', ['{a}(1)|+{,['], ['a']],
];

test('each kind of wildcard', () => {
  for (const [glob, matches, others] of CASES)
    assert.equal([...matches, ...others].filter(compileGlob(glob)), matches, glob);
});

test('stars and choices agree with a regular expression', () => {
  const pieces = { a: 'a', b: 'b', '/': '/', '?': '[^/]', '*b': '[^/]*b', '{a,ab,}': '(a|ab|)' };
  const text = fc.array(fc.constantFrom('a', 'b', '/'), { maxLength: 6 }).map((letters) => letters.join(''));
  const property = fc.property(
    fc.array(fc.constantFrom(...Object.keys(pieces)), { maxLength: 4 }),
    text,
    (glob, path) => {
      assert.is(
        compileGlob(glob.join(''))(path),
        new RegExp(`^${glob.map((piece) => pieces[piece]).join('')}$`).test(path),
      );
    },
  );
  fc.assert(property, { seed: 3, numRuns: 3000 });
});

test('no glob takes long on any name', () => {
  const globs = [
    '*a'.repeat(100),
    '**/'.repeat(100),
    '{a,a*}'.repeat(100),
    '{'.repeat(9000),
    '['.repeat(9000),
    `[${'[:a:]'.repeat(200)}`,
    `${'{a,'.repeat(5000)}${'}'.repeat(5000)}`,
  ];
  for (const glob of globs) {
    for (const name of ['a'.repeat(250), 'a/'.repeat(120)]) assert.not(compileGlob(`${glob}b.ply`)(`${name}.ply`));
  }
});

test.run();
