import { once } from 'node:events';
import { createServer } from 'node:tls';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { connect } from '../../src/engine/queue/redis.ts';
import { startRedis, withRedis } from '../support/redis.ts';

withRedis(test)('the password may be in the environment when the URL has a user', async () => {
  const redis = await startRedis();
  try {
    const admin = await connect(new URL(redis.url));
    await admin.call('ACL', 'SETUSER', 'night@shift', 'on', '>p%40ss', '+@all').finally(() => admin.disconnect());
    process.env.VRKILN_REDIS_PASSWORD = 'p%40ss';
    const client = await connect(new URL(`redis://night%40shift@127.0.0.1:${redis.port}`));
    assert.is(await client.call('ACL', 'WHOAMI').finally(() => client.disconnect()), 'night@shift');
  } finally {
    delete process.env.VRKILN_REDIS_PASSWORD;
    await redis.stop();
  }
});

test("rediss:// tells the server its host's name", async () => {
  const names = [];
  const server = createServer({
    SNICallback(name, answer) {
      names.push(name);
      answer(new Error('This server has no certificate.'));
    },
  }).listen(0, 'localhost');
  await once(server, 'listening');
  const error = await connect(new URL(`rediss://localhost:${server.address().port}`)).catch((thrown) => thrown);
  server.close();
  assert.equal([error.code, names], ['queue-unreachable', ['localhost']]);
});

test.run();
