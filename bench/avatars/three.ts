import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { chromium } from 'playwright-core';
import { portablePath } from '../../src/core/paths.ts';
import { LANES, type Peer } from './peer.ts';

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript' };

/** three.js on WebGL in a headless Chromium that stays open, with a page for each lane. */
export async function startThree(threeFolder: string, browserPath: string, scratch: string): Promise<Peer> {
  const roots: Record<string, string> = { three: threeFolder, page: import.meta.dirname, files: scratch };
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
      await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/page/three.html`);
      return page;
    }),
  );
  return {
    name: 'three.js',
    prepare: (model) => `/files/${portablePath(scratch, model)}`,
    async draw(url, lane) {
      const data = await pages[lane].evaluate<string>(`draw(${JSON.stringify(url)})`);
      const picture = join(scratch, `three-${lane}.png`);
      await writeFile(picture, Buffer.from(data.slice(data.indexOf(',') + 1), 'base64'));
      return picture;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
