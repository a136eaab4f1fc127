import { spawn } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { distFile } from '../../src/core/dist.ts';
import { filesIn, library, reportOf, snapshot, splatJob, statuses, until, withFaults } from '../support/library.ts';
import { freePort, startRedis, withRedis } from '../support/redis.ts';
import { sandbox } from '../support/sandbox.ts';

const queueTest = withRedis(test);

let redis;
let children;

test.before.each(async () => {
  redis = await startRedis();
  children = [];
});

test.after.each(async () => {
  for (const child of children) child.kill('SIGKILL');
  await redis.stop();
});

function tracked(started) {
  children.push(started.child);
  return started;
}

const startWorker = (...args) =>
  tracked(sandbox().start(['worker', '--queue', redis.url, '--workers', '1', ...args], withFaults));
const begin = (box, ...args) => tracked(box.begin(['--queue', redis.url, ...args]));
const holders = (box, name) =>
  existsSync(box.path(`captures/${name}.ply.held`))
    ? box.text(`captures/${name}.ply.held`).split('\n').slice(0, -1).map(Number)
    : [];
const release = (box, name) => box.write(`captures/${name}.ply.go`, '');

async function assertSameAsLocal(box) {
  await box.run('--out', 'local');
  assert.equal(snapshot(box.path('out')), snapshot(box.path('local')));
}

queueTest('two manifests share one Redis, match local runs, and leave it empty', async () => {
  const manifest = splatJob('{ slapsplat: {}, png: { width: 48, height: 48 } }');
  const boxes = [
    library(['a', 'b', 'c'], { manifest }),
    library(['a', 'd'], { count: 99, files: { 'captures/bad.ply': 'ply' } }),
  ];
  const workers = [startWorker(), startWorker()];
  const [first, second] = await Promise.all(boxes.map((box) => reportOf(begin(box, '--trace', 'trace.json'))));
  assert.equal([first.code, statuses(first)], [0, { a: 'built', b: 'built', c: 'built' }]);
  assert.equal([second.code, statuses(second)], [1, { a: 'built', bad: 'failed', d: 'built' }]);
  assert.type(first.adapter, 'string');
  assert.ok(boxes[0].json('trace.json').traceEvents.some(({ args }) => / GPU$/.test(args.name)));
  for (const box of boxes) await assertSameAsLocal(box);
  assert.equal(statuses(await boxes[0].run()), { a: 'cached', b: 'cached', c: 'cached' });
  await until(async () => (await redis.keys()).length === 0);

  const logs = workers.map(({ output }) => output.stderr).join('');
  assert.is(logs.match(/^failed/gm).length, 1, 'a bad input is not tried again');
  const written = filesIn(boxes[1].path()).map((name) => boxes[1].text(name));
  assert.not.match([logs, first.stderr, second.stderr, ...written].join(), redis.password);
});

queueTest('a worker maps paths to its own root, and reads nothing outside it', async () => {
  const outside = library(['secret']);
  const box = library(['a']);
  symlinkSync(outside.path('captures/secret.ply'), box.path('captures/link.ply'));
  const mount = sandbox().path('mount');
  symlinkSync(box.path(), mount, 'junction');
  startWorker('--root', mount);
  const { assets } = await reportOf(begin(box, '--root', '.'));
  assert.equal(
    assets.map(({ error }) => error?.code),
    [undefined, 'outside-root'],
  );
});

queueTest("a dead worker's asset is done by another", async () => {
  const box = library(['a', 'waits']);
  const doomed = startWorker();
  const run = begin(box);
  await until(() => holders(box, 'waits').length === 1);
  doomed.child.kill('SIGKILL');
  await doomed.done;
  release(box, 'waits');
  startWorker();
  assert.equal(statuses(await reportOf(run)), { a: 'built', waits: 'built' });
  await assertSameAsLocal(box);
});

queueTest('on SIGTERM a worker finishes what it holds and takes no more', async () => {
  const box = library(['waits', 'z']);
  const leaving = startWorker();
  const run = begin(box);
  await until(() => holders(box, 'waits').length === 1);
  leaving.child.kill('SIGTERM');
  await until(() => leaving.output.stderr.includes('Finishing'));
  release(box, 'waits');
  const { code, stderr } = await leaving.done;
  assert.equal([code, stderr.match(/^built.*/gm)], [0, ['built   captures/waits.ply']]);
  startWorker();
  assert.equal(statuses(await reportOf(run)), { waits: 'built', z: 'built' });
  assert.is(holders(box, 'waits').length, 1);
});

queueTest('an asset that keeps killing workers fails alone', async () => {
  const box = library(['a', 'kills', 'y', 'z']);
  let deaths = 0;
  let finished = false;
  (async () => {
    while (!finished) if ((await startWorker('--workers', '3').done).signal && !finished) deaths++;
  })();
  const report = await reportOf(begin(box));
  finished = true;
  assert.equal([statuses(report), deaths], [{ a: 'built', kills: 'failed', y: 'built', z: 'built' }, 3]);
  assert.not(Object.keys(snapshot(box.path('out'))).some((name) => /kills|\.vrkiln/.test(name)));
});

queueTest('work finished while the coordinator was dead is not redone', async () => {
  const box = library(['a', 'waits', 'z']);
  const worker = startWorker();
  const killed = begin(box);
  await until(() => holders(box, 'waits').length === 1);
  killed.child.kill('SIGKILL');
  await killed.done;
  release(box, 'waits');
  await until(() => worker.output.stderr.includes('z.ply'));
  assert.equal(statuses(await reportOf(begin(box))), { a: 'cached', waits: 'cached', z: 'cached' });
  await assertSameAsLocal(box);
  await until(async () => (await redis.keys()).length === 0);
});

queueTest('an asset that runs twice at once does no harm', async () => {
  const box = library(['waits']);
  startWorker('--workers', '2');
  const killed = begin(box);
  await until(() => holders(box, 'waits').length === 1);
  killed.child.kill('SIGKILL');
  await killed.done;
  const run = begin(box);
  await until(() => holders(box, 'waits').length === 2);
  release(box, 'waits');
  assert.equal(statuses(await reportOf(run)), { waits: 'built' });
  await assertSameAsLocal(box);
});

queueTest('a Redis restart that loses everything loses no asset', async () => {
  const box = library(['a', 'waits', 'y', 'z']);
  startWorker();
  const run = begin(box);
  await until(() => holders(box, 'waits').length === 1);
  await redis.stop();
  release(box, 'waits');
  await until(() => run.output.stderr.includes('stopped answering'));
  await redis.start();
  assert.equal(statuses(await reportOf(run)), { a: 'built', waits: 'built', y: 'built', z: 'built' });
  await assertSameAsLocal(box);
});

queueTest('Ctrl-C stops a queued run and clears its jobs', async () => {
  const box = library(['waits', 'z']);
  startWorker();
  const run = begin(box);
  await until(() => holders(box, 'waits').length === 1);
  run.child.kill('SIGINT');
  assert.is((await run.done).code, 130);
  release(box, 'waits');
  await until(async () => (await redis.keys()).length === 0);
  assert.equal(snapshot(box.path('out')), {});
});

queueTest('--fail-fast takes back the jobs that no worker has started', async () => {
  const box = library(['waits', 'x', 'y', 'z'], { files: { 'captures/bad.ply': 'ply'.repeat(9000) } });
  startWorker();
  const run = begin(box, '--fail-fast');
  await until(() => run.output.stderr.includes('failed'));
  await until(async () => !(await redis.keys()).some((key) => key.endsWith(':wait')));
  release(box, 'waits');
  const report = await reportOf(run);
  assert.is(report.code, 1);
  assert.ok(report.unfinished >= 3);
});

queueTest('an unreachable Redis, a wrong password and a lost Redis are named, without the password', async () => {
  const box = library(['a']);
  const cases = [
    [
      `redis://:${redis.password}@127.0.0.1:${await freePort()}`,
      1,
      /Cannot reach Redis at 127\.0\.0\.1:\d+ \(ECONNREFUSED\)/,
    ],
    [`redis://:${redis.password}x@127.0.0.1:${redis.port}`, 1, /refused the password/],
    [`redis://:${redis.password}%zz@127.0.0.1:${redis.port}`, 2, /Percent-encode/],
    [`redis//:${redis.password}@127.0.0.1`, 2, /should be like/],
  ];
  for (const [url, exitCode, message] of cases) {
    for (const command of [['run', 'vrkiln.yaml'], ['worker']]) {
      const { code, stderr } = await box.vrkiln(...command, '--queue', url);
      assert.is(code, exitCode);
      assert.match(stderr, message);
      assert.not.match(stderr, redis.password);
    }
  }
  const waiting = library(['waits']);
  const worker = startWorker();
  await until(() => worker.output.stderr.includes('ready'));
  const run = begin(waiting, '--queue-wait', '4');
  await until(() => holders(waiting, 'waits').length === 1);
  await redis.stop();
  const { code, stderr } = await run.done;
  assert.is(code, 1);
  assert.match(stderr, 'Run again when it is back');
});

queueTest('no workers, another version and a missing mount are each named', async () => {
  const box = library(['a']);
  const alone = await reportOf(begin(box, '--queue-wait', '1'));
  assert.is(alone.code, 1);
  assert.match(alone.stderr, 'No workers are serving');
  assert.is(box.json('out/report.json').unfinished, 1);

  const root = dirname(dirname(distFile('cli.cjs')));
  const other = sandbox({
    'package.json': readFileSync(join(root, 'package.json'), 'utf8').replace(
      /"version": "[^"]*"/,
      '"version": "0.0.1"',
    ),
  });
  cpSync(join(root, 'dist'), other.path('dist'), { recursive: true });
  symlinkSync(join(root, 'node_modules'), other.path('node_modules'), 'junction');
  children.push(spawn(process.execPath, [other.path('dist/cli.cjs'), 'worker', '--queue', redis.url]));
  const mount = sandbox();
  const blind = startWorker('--root', mount.path());
  const run = begin(box, '--root', '.');
  await until(() => /version 0\.0\.1/.test(run.output.stderr) && /cannot see the input/.test(run.output.stderr));
  assert.is((await run.done).code, 1);
  assert.is(blind.output.stderr.match(/cannot see the input/g).length, 1);
  assert.equal(filesIn(mount.path()), []);
});

queueTest('an input that has gone fails as it would locally, and is not taken for a missing mount', async () => {
  const box = library([], { files: { 'captures/notes.txt': '' } });
  symlinkSync(box.path('nowhere'), box.path('captures/gone.ply'));
  startWorker();
  assert.is((await reportOf(begin(box))).assets[0].error.code, 'missing-file');
});

queueTest('a local run does not load the queue libraries', async () => {
  const { code, stderr } = await library(['a']).begin([], { env: { NODE_DEBUG: 'esm,module' } }).done;
  assert.is(code, 0);
  assert.match(stderr, 'xxhash');
  assert.not.match(stderr, /bullmq|ioredis/);
});

test.run();
