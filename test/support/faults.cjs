// Preloaded into vrkiln by tests. A worker that opens an input with one of these names really fails that way.
const fs = require('node:fs');
const { Module, syncBuiltinESMExports } = require('node:module');
const { basename } = require('node:path');
const { isMainThread, Worker } = require('node:worker_threads');

const { openSync, renameSync } = fs;
let diskIsFull = false;

const FAULTS = {
  hangs() {
    for (;;);
  },
  dies: () => process.exit(7),
  hoards() {
    const hoard = [];
    for (;;) hoard.push(new Array(100_000).fill(0.5));
  },
  kills: () => process.kill(process.pid, 'SIGKILL'),
  // Until there is an `<input>.go`.
  fills(path) {
    diskIsFull = !fs.existsSync(`${path}.go`);
  },
  // Logs its process id in `<input>.held`, then waits for `<input>.go`.
  waits(path) {
    fs.appendFileSync(`${path}.held`, `${process.pid}\n`);
    while (!fs.existsSync(`${path}.go`)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  },
};

if (!isMainThread) {
  fs.openSync = (path, flags, ...rest) => {
    if (String(path).endsWith('.ply')) {
      diskIsFull = false;
      FAULTS[basename(path).split(/[-.]/)[0]]?.(path);
    }
    return openSync(diskIsFull && flags === 'w' ? '/dev/full' : path, flags, ...rest);
  };
} else if (process.env.FAULT_AT_LOCK) {
  fs.renameSync = (from, to) => (/[\\/]locks[\\/]/.test(to) ? FAULTS.kills() : renameSync(from, to));
} else if (process.env.FAULT_AT_RENAME) {
  const [count, fault] = process.env.FAULT_AT_RENAME.split(':');
  let renames = 0;
  const locked = new Set();
  // It counts the renames of a task's files. `lock` holds that one's target for good, and `locks` all so far.
  const targets = [];
  fs.renameSync = (from, to) => {
    const isTasks = /staging[\\/][^\\/]+[\\/][^\\/]+[\\/]/.test(from);
    if (isTasks) targets.push(to);
    if (!locked.has(to) && !(isTasks && ++renames === Number(count))) return renameSync(from, to);
    if (locked.size === 0) for (const path of { lock: [to], locks: targets }[fault] ?? []) locked.add(path);
    if (fault === 'kill') FAULTS.kills();
    throw Object.assign(new Error('Another program has the file open'), { code: 'EBUSY' });
  };
}

const { FAULT_PLATFORM, FAULT_NO_DLL, FAULT_RAM_DISK } = process.env;
if (FAULT_RAM_DISK) {
  fs.realpathSync.native = () => {
    throw Object.assign(new Error('illegal operation on a directory, realpath'), { code: 'EISDIR' });
  };
}
if (FAULT_NO_DLL) {
  process.dlopen = () => {
    throw Object.assign(new Error('The specified module could not be found.\r\nxxhash.node'), {
      code: 'ERR_DLOPEN_FAILED',
    });
  };
}
if (FAULT_PLATFORM) {
  const { platform, dlopen } = process;
  const { require: load } = Module.prototype;
  const pretend = (value) => Object.defineProperty(process, 'platform', { value });
  pretend(FAULT_PLATFORM);
  // Libraries must still find their builds for this machine.
  Module.prototype.require = function (name) {
    const before = process.platform;
    pretend(platform);
    try {
      return load.call(this, name);
    } finally {
      pretend(before);
    }
  };
  process.dlopen = (module, path) => {
    fs.writeSync(2, `${isMainThread ? 'main' : 'worker'} loads ${basename(path)}\n`);
    return dlopen(module, path);
  };
  const { terminate } = Worker.prototype;
  Worker.prototype.terminate = function () {
    fs.writeSync(2, `a worker ends ${fs.existsSync('out/report.json') ? 'after' : 'before'} the report\n`);
    return terminate.call(this);
  };
}
syncBuiltinESMExports();
