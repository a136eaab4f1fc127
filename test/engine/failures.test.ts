import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, rmSync, utimesSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { seededRandom } from '../../src/cli/samples/random.ts';
import { distFile } from '../../src/core/dist.ts';
import {
  capture,
  filesIn,
  library,
  reportOf,
  snapshot,
  splatJob,
  statuses,
  until,
  withFaults,
} from '../support/library.ts';
import { withLinux } from '../support/platform.ts';

const onLinux = withLinux(test);
const errorCodes = ({ assets }) => assets.map(({ error }) => error?.code ?? null);
const faultAtRename = (fault) => ({ env: { ...withFaults.env, FAULT_AT_RENAME: fault } });

test('a bad input fails alone, and its last good outputs stay', async () => {
  const box = library(['bad', 'good']);
  await box.run();
  const before = snapshot(box.path('out'));
  box.write('captures/bad.ply', capture(200, 7).subarray(0, 5000));
  const report = await box.run();
  assert.equal([report.code, statuses(report)], [1, { bad: 'failed', good: 'cached' }]);
  assert.match(report.assets[0].error.message, /^captures\/bad\.ply/);
  assert.equal(snapshot(box.path('out')), before);
  assert.equal(statuses(await box.run()), { bad: 'failed', good: 'cached' });
});

test('the largest go first, and --fail-fast starts no more after a failure', async () => {
  const files = { 'captures/large.ply': capture(900), 'captures/medium.ply': capture(800).subarray(0, 30_000) };
  const report = await library(['small', 'small2'], { files }).run('--fail-fast', '--workers', '1');
  assert.equal([report.code, statuses(report), report.unfinished], [1, { large: 'built', medium: 'failed' }, 2]);
});

test('a worker that hangs fails that asset alone', async () => {
  const box = library(['a', 'hangs', 'z']);
  const report = await box.runWithFaults('--timeout', '5', '--workers', '1');
  assert.equal(errorCodes(report), [null, 'timeout', null]);
  assert.not(Object.keys(snapshot(box.path('out'))).some((name) => /hangs|\.vrkiln/.test(name)));
});

test('a worker that dies or runs out of memory fails that asset alone', async () => {
  const box = library(['dies', 'dies-too', 'good', 'hoards', 'z']);
  const report = await box.runWithFaults('--memory', '300MB');
  assert.equal(errorCodes(report), ['worker-died', 'worker-died', null, 'out-of-memory', null]);
});

test('assets that do not fit in the memory budget together take turns', async () => {
  const box = library(['a', 'b', 'c'], { count: 20_000 });
  assert.is((await box.run('--workers', '3', '--memory', '40MB', '--trace', 't.json')).code, 0);
  const spans = box.json('t.json').traceEvents.filter(({ cat }) => cat === 'asset');
  assert.equal(
    spans.map(({ tid }) => tid),
    [1, 1, 1],
  );
});

test('with no GPU adapter the other outputs are still built', async () => {
  const box = library(['a'], { manifest: splatJob('[png, quads]') });
  const { code, assets } = await reportOf(box.begin([], { env: { VRKILN_ADAPTER: 'none' } }));
  assert.equal([code, assets[0].error.code, filesIn(box.path('out/library'))], [1, 'no-adapter', ['a.ply.quads.ply']]);
  assert.equal((await box.run('--dry-run')).assets[0].reasons, { png: 'not built yet' });
});

onLinux('a full disk is reported as one', async () => {
  const box = library(['fills', 'z']);
  await box.run();
  const before = snapshot(box.path('out'));
  box.write('captures/fills.ply', capture(20_000));
  assert.equal(errorCodes(await box.runWithFaults('--workers', '1')), ['disk-full', null]);
  assert.equal(snapshot(box.path('out')), before);
});

onLinux('an unwritable folder is reported as one', () => {
  const box = library(['a', 'locked/b']);
  // Root may write anywhere until it gives up that capability.
  const prefix =
    process.getuid() === 0 ? ['setpriv', '--bounding-set', '-dac_override', '--inh-caps', '-dac_override'] : [];
  const [program, ...args] = [...prefix, process.execPath, distFile('cli.cjs'), 'run', 'vrkiln.yaml', '--json'];
  const run = (...more) => spawnSync(program, [...args, ...more], { cwd: box.path(), encoding: 'utf8' });
  mkdirSync(box.path('out/library/locked'), { recursive: true });
  chmodSync(box.path('out/library/locked'), 0o555);
  assert.equal(errorCodes(JSON.parse(run().stdout)), [null, 'unwritable']);
  const { status, stderr } = run('--out', 'out/library/locked');
  assert.is(status, 1);
  assert.match(stderr, /^Cannot write in .*locked.*permissions/);
});

onLinux('a named pipe for an input is refused, not waited for', async () => {
  const box = library(['a']);
  spawnSync('mkfifo', [box.path('captures/pipe.ply')]);
  assert.equal(errorCodes(await box.run()), [null, 'not-a-file']);
});

test('if one file cannot be replaced, the whole old set stays', async () => {
  const box = library(['a']);
  await box.run();
  const before = snapshot(box.path('out'));
  box.write('captures/a.ply', capture(300, 5));
  assert.equal(errorCodes(await reportOf(box.begin([], faultAtRename('5:busy')))), ['unwritable']);
  assert.equal(snapshot(box.path('out')), before);
});

test('a file that stays locked leaves the whole old set, at once or as soon as it is free', async () => {
  const box = library(['a']);
  await box.run();
  const before = snapshot(box.path('out'));
  box.write('captures/a.ply', capture(300, 5));
  assert.equal(errorCodes(await reportOf(box.begin([], faultAtRename('3:lock')))), ['unwritable']);
  assert.equal(snapshot(box.path('out')), before);
  assert.equal(errorCodes(await reportOf(box.begin([], faultAtRename('3:locks')))), ['unwritable']);
  box.write('captures/a.ply', 'ply');
  await box.run();
  assert.equal(snapshot(box.path('out')), before);
});

test("a dead run's half-moved set is put back if the rest is locked", async () => {
  const box = library(['a']);
  await box.run();
  const before = snapshot(box.path('out'));
  box.write('captures/a.ply', capture(300, 5));
  await box.begin([], faultAtRename('3:kill')).done;
  box.write('captures/a.ply', 'ply');
  await box.begin([], faultAtRename('1:lock')).done;
  assert.equal(snapshot(box.path('out')), before);
});

test('a run killed between two renames is finished by the next, even if its input has since gone bad', async () => {
  const box = library(['a']);
  await box.run();
  box.write('captures/a.ply', capture(300, 5));
  await box.run('--out', 'clean');
  assert.is((await box.begin([], faultAtRename('4:kill')).done).signal, 'SIGKILL');
  box.write('captures/a.ply', 'ply');
  assert.equal(statuses(await box.run()), { a: 'failed' });
  assert.equal(snapshot(box.path('out')), snapshot(box.path('clean')));
});

test('a run killed as it takes the lock leaves nothing behind the next', async () => {
  const box = library(['a']);
  await box.begin([], { env: { ...withFaults.env, FAULT_AT_LOCK: '1' } }).done;
  assert.is(filesIn(box.path('out/.vrkiln/locks')).length, 1);
  assert.equal(statuses(await box.run()), { a: 'built' });
  assert.equal(filesIn(box.path('out/.vrkiln/locks')), []);
});

test("a system's own files among the locks are left alone, and hold no run up", async () => {
  const strays = ['._run.json', '@eaDir/run.json'];
  const box = library(['a'], { files: Object.fromEntries(strays.map((name) => [`out/.vrkiln/locks/${name}`, ''])) });
  utimesSync(box.path('out/.vrkiln/locks/@eaDir'), 1, 1);
  assert.equal(statuses(await box.run()), { a: 'built' });
  assert.equal(filesIn(box.path('out/.vrkiln/locks')), strays);
});

test('after each of 24 kills at seeded moments, the next run ends with the bytes of a clean one', async () => {
  const names = Array.from({ length: 12 }, (_, index) => `c${index}`);
  const box = library(names);
  const useVersion = (version) => {
    for (const [index, name] of names.entries())
      box.write(`captures/${name}.ply`, capture(6000 + version, index + 50 * version));
  };
  const clean = [];
  let ms = 0;
  for (const version of [0, 1]) {
    useVersion(version);
    ({ ms } = await box.run('--out', `clean${version}`));
    clean.push(snapshot(box.path(`clean${version}`)));
  }
  const random = seededRandom(2027);
  for (let kills = 0, round = 0; kills < 24; round++) {
    const version = round % 2;
    useVersion(version);
    if (round % 3 === 2) rmSync(box.path('out'), { recursive: true });
    const { child, done } = box.begin();
    await sleep((0.2 + random()) * ms);
    child.kill('SIGKILL');
    if ((await done).signal === 'SIGKILL') kills++;
    else ms *= 0.9;
    for (const [name, hash] of Object.entries(existsSync(box.path('out')) ? snapshot(box.path('out')) : {})) {
      assert.ok(name.startsWith('.vrkiln') || clean.some((files) => files[name] === hash), `${name} is whole`);
    }
    const { code, stderr } = await box.run();
    assert.is(code, 0, stderr);
    assert.equal(snapshot(box.path('out')), clean[version]);
  }
});

test('Ctrl-C exits 130, keeps what is done and leaves nothing temporary', async () => {
  const box = library(['a', 'waits', 'z']);
  const { child, output, done } = box.begin(['--workers', '1'], withFaults);
  await until(() => existsSync(box.path('captures/waits.ply.held')) && output.stderr.includes('built'));
  child.kill('SIGINT');
  assert.is((await done).code, 130);
  assert.is(box.json('out/report.json').unfinished, 2);
  assert.ok(Object.keys(snapshot(box.path('out'))).every((name) => /^(library\/a\.ply|vrkiln-shared)/.test(name)));
  assert.equal(statuses(await box.run()), { a: 'cached', waits: 'built', z: 'built' });
});

test('a second run on the same folder is refused while the first lives, and not after', async () => {
  const box = library(['waits']);
  const first = box.begin(['--workers', '1'], withFaults);
  await until(() => existsSync(box.path('captures/waits.ply.held')));
  for (const args of [[], ['--shard', '1/2']]) {
    const second = await box.run(...args);
    assert.is(second.code, 1);
    assert.match(second.stderr, `Another vrkiln run (process ${first.child.pid}`);
  }
  first.child.kill('SIGKILL');
  await first.done;
  assert.equal(statuses(await box.run()), { waits: 'built' });
});

onLinux('off Linux a paused run keeps its lock, and a process that reuses its id does not', async () => {
  const box = library(['waits']);
  const offLinux = { env: { ...withFaults.env, FAULT_PLATFORM: 'darwin' } };
  const { child, done } = box.begin(['--workers', '1'], offLinux);
  await until(() => existsSync(box.path('captures/waits.ply.held')));
  child.kill('SIGSTOP');
  try {
    await sleep(3600);
    assert.match((await box.begin([], offLinux).done).stderr, 'Another vrkiln run');
    box.write('captures/waits.ply.go', '');
    // Its last heartbeat is now older than the process that has its id.
    const [lock] = filesIn(box.path('out/.vrkiln/locks'));
    utimesSync(box.path(`out/.vrkiln/locks/${lock}`), 1000, 1000);
    assert.is((await box.begin([], offLinux).done).code, 0);
  } finally {
    child.kill('SIGKILL');
    await done;
  }
});

onLinux('--watch tries again once a full disk has room', async () => {
  const box = library(['fills'], { manifest: splatJob('[quads]') });
  const { child, output, done } = box.begin(['--watch'], withFaults);
  try {
    await until(() => output.stderr.includes('is full'));
    box.write('captures/fills.ply.go', '');
    await until(() => output.stderr.includes('1 built'));
  } finally {
    child.kill('SIGINT');
  }
  assert.is((await done).code, 130);
});

test('shards write to one folder at once, and a plain run then finds everything cached', async () => {
  const names = Array.from({ length: 12 }, (_, index) => `waits-${index}`);
  const box = library(names);
  const shards = [1, 2, 3].map((index) => box.begin(['--shard', `${index}/3`, '--workers', '1'], withFaults));
  await until(() => filesIn(box.path('captures')).filter((name) => name.endsWith('.held')).length === 3);
  for (const name of names) box.write(`captures/${name}.ply.go`, '');
  const reports = await Promise.all(shards.map(reportOf));
  assert.equal(
    reports.flatMap(({ assets }) => assets.map(({ status }) => status)),
    names.map(() => 'built'),
  );
  assert.equal(
    Object.values(statuses(await box.run())),
    names.map(() => 'cached'),
  );
  await box.run('--out', 'clean');
  assert.equal(snapshot(box.path('out')), snapshot(box.path('clean')));
});

test.run();
