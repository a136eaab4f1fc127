// A thread that ends its process when a trial passes its caps. It goes by processor time, which a busy machine
// does not stretch. The clock is only for a trial that waits for ever.
const { writeSync } = require('node:fs');
const { parentPort } = require('node:worker_threads');

const LONGEST_WAIT_MS = 180_000;
let timer;

function stop(cause) {
  writeSync(2, `${cause}\n`);
  process.kill(process.pid, 'SIGKILL');
}

parentPort.on('message', (caps) => {
  clearInterval(timer);
  if (!caps) return;
  const before = { usage: process.cpuUsage(), bytes: process.memoryUsage.rss(), time: Date.now() };
  timer = setInterval(() => {
    const { user, system } = process.cpuUsage(before.usage);
    if (user + system > caps.seconds * 1e6) stop('It passed the cap on time.');
    if (process.memoryUsage.rss() - before.bytes > caps.megabytes * 1e6) stop('It passed the cap on memory.');
    if (Date.now() - before.time > LONGEST_WAIT_MS) stop('It never ended.');
  }, 25);
});
