import { isIP } from 'node:net';
import { Redis } from 'ioredis';
import { AssetError, codeOf, messageOf } from '../../core/errors.ts';

const CONNECT_TIMEOUT_MS = 4000;
const RECONNECT_MS = 250;

/** Connects, or says why not. Once connected, it reconnects for ever and its commands wait meanwhile. */
export async function connect(url: URL, signal?: AbortSignal): Promise<Redis> {
  let wasConnected = false;
  let cause: unknown;
  // The client takes a URL with a user to have a password too, though an empty one, so it gets both apart.
  const address = Object.assign(new URL(url), { username: '', password: '' });
  const redis = new Redis(address.href, {
    username: decodeURIComponent(url.username) || undefined,
    password: decodeURIComponent(url.password) || process.env.VRKILN_REDIS_PASSWORD,
    // Hosted servers share an address, and are told apart by this name. TLS allows no address in its place.
    tls:
      url.protocol === 'rediss:'
        ? { servername: isIP(url.hostname.replace(/[[\]]/g, '')) ? undefined : url.hostname }
        : undefined,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    disconnectTimeout: 0,
    retryStrategy: () => (wasConnected ? RECONNECT_MS : null),
  });
  redis.on('error', (error) => {
    cause ??= error;
  });
  // Something that is not Redis may accept the connection and then say nothing.
  const giveUp = (): void => {
    cause ??= new Error('no answer');
    redis.disconnect();
  };
  const timer = setTimeout(giveUp, CONNECT_TIMEOUT_MS);
  signal?.addEventListener('abort', giveUp);
  try {
    await redis.connect();
    await redis.ping();
    wasConnected = true;
    return redis;
  } catch (error) {
    redis.disconnect();
    // Only the server's first word is shown: the rest of a reply can quote the password.
    const reply = messageOf(cause ?? error);
    const why = /^(NOAUTH|WRONGPASS)/.test(reply)
      ? 'it refused the password'
      : (codeOf(cause) ?? (reply === 'no answer' ? reply : reply.split(' ')[0]));
    throw new AssetError(
      'queue-unreachable',
      `Cannot reach Redis at ${url.host} (${why}). Check that it runs, and --queue.`,
    );
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  }
}
