import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { distFile } from '../../core/dist.ts';
import { codeOf, messageOf, UsageError } from '../../core/errors.ts';
import { packParcel } from '../../render/parcel.ts';
import type { Briefing, Exhibit, Opening, Wish } from './exhibit.ts';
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
const PARCEL = 'application/octet-stream';
/** A tab that is back within this time was only reloaded. */
const RELOAD_MILLISECONDS = 2000;

export interface Show {
  briefing: Briefing;
  exhibit: Exhibit;
  /** The same input in another look or placement. */
  grant(wish: Wish): Promise<Exhibit>;
  onLastTabClosed(): void;
}

export interface Viewer {
  url: string;
  /** Resolves once the page has asked to quit. */
  closed: Promise<unknown>;
}

function send(response: ServerResponse, type: string, body: Uint8Array | string, status = 200): void {
  response.writeHead(status, { ...HEADERS, 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body);
}

/** Each open page holds one line to the server, by which either side learns that the other has gone. */
function tabCounter(onNone: () => void): (response: ServerResponse) => void {
  let tabs = 0;
  let timer: NodeJS.Timeout | undefined;
  return (response) => {
    tabs++;
    clearTimeout(timer);
    response.writeHead(200, { ...HEADERS, 'content-type': 'text/event-stream' }).flushHeaders();
    response.on('close', () => {
      if (--tabs === 0) timer = setTimeout(onNone, RELOAD_MILLISECONDS).unref();
    });
  };
}

/** Serves the page, its script and the scenes of one input. No request names a file. */
export async function serveViewer({ briefing, exhibit, grant, onLastTabClosed }: Show, port: number): Promise<Viewer> {
  const session = randomUUID();
  const files = new Map<string, [type: string, body: Uint8Array | string]>([
    ['/', ['text/html; charset=utf-8', PAGE]],
    ['/viewer.js', ['text/javascript', readFileSync(distFile('browser/viewer.browser.js'))]],
    ['/scene', [PARCEL, packParcel({ session, briefing, exhibit } satisfies Opening)]],
  ]);
  const countTab = tabCounter(onLastTabClosed);
  // One at a time, since each takes a whole capture's memory. One that the page gave up on is skipped.
  let queue = Promise.resolve();

  async function sendWish(wish: string | null, response: ServerResponse): Promise<void> {
    try {
      if (!response.closed) send(response, PARCEL, packParcel(await grant(JSON.parse(wish ?? ''))));
    } catch (error) {
      send(response, 'text/plain; charset=utf-8', messageOf(error), 422);
    }
  }

  function answer(
    { method, url = '', headers: { host = '', origin } }: IncomingMessage,
    response: ServerResponse,
  ): void {
    const [path, query] = url.split('?');
    const parameters = new URLSearchParams(query);
    const file = method === 'GET' || method === 'HEAD' ? files.get(path) : undefined;
    const request = parameters.get('session') === session && `${method} ${path}`;
    // Another site can reach this port under a name of its own, or post to it from its own page.
    if (!LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`))
      response.writeHead(403).end();
    else if (file) send(response, ...file);
    else if (request === 'GET /alive') countTab(response);
    else if (request === 'GET /wish') queue = queue.then(() => sendWish(parameters.get('for'), response));
    else if (request === 'POST /quit') response.writeHead(204).end(() => server.close().closeAllConnections());
    else response.writeHead(404).end();
  }

  const server = createServer(answer);
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const cause = codeOf(error) === 'EADDRINUSE' ? 'is in use' : `cannot be used (${messageOf(error)})`;
    throw new UsageError(`Port ${port} ${cause}. Choose another, or leave --port out.`);
  }
  return { url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`, closed: once(server, 'close') };
}
