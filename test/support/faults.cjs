// Preloaded into vrkiln by tests. A worker that opens an input with one of these names really fails that way.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const { basename } = require('node:path');
const { isMainThread } = require('node:worker_threads');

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
  fills() {
    diskIsFull = true;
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
} else if (process.env.FAULT_AT_RENAME) {
  const [count, fault] = process.env.FAULT_AT_RENAME.split(':');
  let renames = 0;
  fs.renameSync = (from, to) => {
    if (++renames !== Number(count)) return renameSync(from, to);
    if (fault === 'kill') FAULTS.kills();
    throw Object.assign(new Error('Another program has the file open'), { code: 'EBUSY' });
  };
}
syncBuiltinESMExports();
