import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { distFile } from '../../src/core/dist.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'vrkiln-test-')));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

/** A fresh folder holding `files` (relative path to content), and the built command line run in it. */
export function sandbox(files = {}) {
  const folder = mkdtempSync(join(root, 'case-'));
  const path = (name = '') => join(folder, name);

  function write(name, content) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  }

  /** Starts `vrkiln ...args`. `done` resolves to `{ code, signal, stdout, stderr }`. */
  function start(args, options = {}) {
    const child = spawn(process.execPath, [distFile('cli.cjs'), ...args], {
      cwd: folder,
      ...options,
      env: { ...process.env, ...options.env },
    });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    const done = new Promise((resolve) => child.on('close', (code, signal) => resolve({ code, signal, ...output })));
    return { child, output, done };
  }

  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    path,
    write,
    start,
    read: (name) => readFileSync(path(name)),
    text: (name) => readFileSync(path(name), 'utf8'),
    json: (name) => JSON.parse(readFileSync(path(name), 'utf8')),
    vrkiln: (...args) => start(args).done,
  };
}
