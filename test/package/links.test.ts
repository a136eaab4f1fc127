import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { distFile } from '../../src/core/dist.ts';

const root = distFile('..');
const pages = globSync(['*.md', 'docs/*.md'], { cwd: root, absolute: true });

const anchorsOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link in the manual leads somewhere, and the README lists every page', () => {
  const broken = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  assert.equal(broken, []);
  const readme = readFileSync(join(root, 'README.md'), 'utf8');
  const unlisted = globSync('docs/*.md', { cwd: root }).filter((path) => !readme.includes(`(${path})`));
  assert.equal(unlisted, []);
});

test.run();
