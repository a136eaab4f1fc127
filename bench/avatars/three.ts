import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { portablePath } from '../../src/core/paths.ts';
import { LANES, type Peer } from './peer.ts';

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript' };

export interface ThreePeer extends Peer {
  /** Calls a function of the page. */
  call<Result>(name: string, ...args: unknown[]): Promise<Result>;
}

export const pictureOf = (dataUrl: string): Buffer => Buffer.from(dataUrl.slice(dataUrl.indexOf(',') + 1), 'base64');

/**
 * three.js on WebGL in a headless Chromium that stays open, with a page for each lane. With the folder of
 * three-vrm, it draws VRM portraits.
 */
export async function startThree(
  folders: { three: string; vrm?: string },
  browserPath: string,
  scratch: string,
): Promise<ThreePeer> {
  const roots: Record<string, string> = { ...folders, page: import.meta.dirname, files: scratch };
  const name = folders.vrm ? 'three-vrm' : 'three';
  const server = createServer(async (request, response) => {
    try {
      const [, root, ...path] = new URL(request.url ?? '', 'http://localhost').pathname.split('/');
      const body = await readFile(join(roots[root], ...path));
      response
        .writeHead(200, { 'content-type': TYPES[extname(path.join('/'))] ?? 'application/octet-stream' })
        .end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
  const browser = await chromium.launch({ executablePath: browserPath, args });
  const pages = await Promise.all(
    Array.from({ length: LANES }, async () => {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/page/${name}.html`);
      return page;
    }),
  );
  return {
    name: folders.vrm ? name : 'three.js',
    call: (method, ...args) => pages[0].evaluate(`${method}(...${JSON.stringify(args)})`),
    prepare: (model) => `/files/${portablePath(scratch, model)}`,
    async draw(url, lane) {
      const data = await pages[lane].evaluate<string>(`draw(${JSON.stringify(url)})`);
      const picture = join(scratch, `three-${lane}.png`);
      await writeFile(picture, pictureOf(data));
      return picture;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
