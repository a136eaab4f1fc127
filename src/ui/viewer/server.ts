import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { distFile } from '../../core/dist.ts';
import { codeOf, messageOf, UsageError } from '../../core/errors.ts';
import { PAGE } from './html.ts';

const LOOPBACK = '127.0.0.1';
/** With any port, so that one forwarded by ssh works. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;
const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy':
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

export interface Viewer {
  url: string;
  /** Resolves once the page has asked to quit. */
  closed: Promise<unknown>;
}

/** Serves the page, its script and one scene from memory. No request reaches the disk. */
export async function serveViewer(exhibit: Uint8Array, port: number): Promise<Viewer> {
  const routes = new Map<string, [type: string, body: Uint8Array]>([
    ['/', ['text/html; charset=utf-8', Buffer.from(PAGE)]],
    ['/viewer.js', ['text/javascript', readFileSync(distFile('browser/viewer.browser.js'))]],
    ['/scene', ['application/octet-stream', exhibit]],
  ]);

  const server = createServer(({ method, url = '', headers: { host = '', origin } }, response) => {
    const route = method === 'GET' || method === 'HEAD' ? routes.get(url.split('?')[0]) : undefined;
    // Another site can reach this port under a name of its own, or post to it from its own page.
    if (!LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`)) {
      response.writeHead(403).end();
    } else if (route) {
      const [type, body] = route;
      response.writeHead(200, { ...HEADERS, 'content-type': type, 'content-length': body.length }).end(body);
    } else if (method === 'POST' && url === '/quit') {
      response.writeHead(204).end(() => server.close().closeAllConnections());
    } else {
      response.writeHead(404).end();
    }
  });

  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'is in use' : `cannot be used (${messageOf(error)})`;
    throw new UsageError(`Port ${port} ${cause}. Choose another, or leave --port out.`);
  }
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`, closed: once(server, 'close') };
}
