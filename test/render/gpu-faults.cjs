// Preloaded into the GPU process by tests. Each life logs its id in the file GPU_LIVES, and really suffers
// the next fault that GPU_FAULTS lists, in the middle of its first render.
const fs = require('node:fs');
const { isMainThread } = require('node:worker_threads');

const FAULTS = {
  killed: () => process.kill(process.pid, 'SIGKILL'),
  lost: (device) => device.destroy(),
  hangs() {
    fs.writeFileSync(`${process.env.GPU_LIVES}.hanging`, '');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  },
};

if (isMainThread && process.argv[1].endsWith('gpu.js')) {
  fs.appendFileSync(process.env.GPU_LIVES, `${process.pid}\n`);
  const life = fs.readFileSync(process.env.GPU_LIVES, 'utf8').trim().split('\n').length - 1;
  const fault = FAULTS[process.env.GPU_FAULTS.split(',')[life]];
  import('webgpu').then(({ globals: { GPUDevice } }) => {
    const { createCommandEncoder } = GPUDevice.prototype;
    GPUDevice.prototype.createCommandEncoder = function () {
      fault?.(this);
      return createCommandEncoder.call(this);
    };
  });
}
