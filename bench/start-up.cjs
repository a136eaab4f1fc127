// Prints each command's median milliseconds. It is a small process of its own, because starting a child of a
// large one takes several milliseconds, which would flatter every ratio to `node -e 0`.
const { execFileSync } = require('node:child_process');
const { rmSync } = require('node:fs');

const ROUNDS = 41;
const [out, commands] = [process.argv[2], JSON.parse(process.argv[3])];
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
const times = commands.map(() => []);
for (let round = 0; round < ROUNDS; round++) {
  for (const [index, [program, ...args]] of commands.entries()) {
    rmSync(out, { recursive: true, force: true });
    const start = performance.now();
    execFileSync(program, args, { env, stdio: 'ignore' });
    times[index].push(performance.now() - start);
  }
}
console.log(JSON.stringify(times.map((samples) => samples.sort((a, b) => a - b)[ROUNDS >> 1])));
