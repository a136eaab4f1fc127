import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Redis } from 'ioredis';
import { sandbox } from './sandbox.ts';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A real `redis-server` of the test's own, on loopback, that keeps nothing on disk. */
export async function startRedis(password = 'hunter2secret') {
  const port = await freePort();
  const url = `redis://:${password}@127.0.0.1:${port}`;
  const args = [
    '--port',
    port,
    '--bind',
    '127.0.0.1',
    '--save',
    '',
    '--requirepass',
    password,
    '--dir',
    sandbox().path(),
  ];
  let server;

  async function start() {
    server = spawn('redis-server', args.map(String));
    await new Promise((resolve, reject) => {
      server.stdout.on('data', (text) => String(text).includes('Ready to accept') && resolve());
      server.on('error', reject).on('exit', () => reject(new Error('redis-server did not start')));
    });
  }

  async function stop() {
    if (server.kill('SIGKILL')) await once(server, 'exit');
  }

  async function keys() {
    const client = new Redis(url);
    return client.keys('*').finally(() => client.disconnect());
  }

  await start();
  return { url, port, password, start, stop, keys };
}

/** `test` where `redis-server` is installed. Otherwise the test is reported as skipped. */
export const withRedis = (test) => (spawnSync('redis-server', ['--version']).error ? test.skip : test);
