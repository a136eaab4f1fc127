import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';
import { kinds } from '../../engine/catalog.ts';
import { standalone } from '../../engine/standalone.ts';
import { sceneOf } from '../../preview/photograph.ts';
import { packExhibit } from '../../ui/viewer/exhibit.ts';
import { serveViewer } from '../../ui/viewer/server.ts';
import { aboutFile, printWarnings } from '../about-file.ts';
import type { Invocation } from '../invocation.ts';
import { chooseSubject } from '../subject.ts';

const isPort = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= 65535;

export async function execute(invocation: Invocation): Promise<number> {
  const port = invocation.number('port', 'a port from 0 to 65535', isPort) ?? 0;
  const { path, kind, picture, load } = await chooseSubject(invocation);
  const { value: exhibit, warnings } = await aboutFile(path, () =>
    standalone({}, async (context) => {
      const scene = await sceneOf(await load(context), picture, context, kinds[kind]);
      return packExhibit(basename(resolve(path)), scene, picture);
    }),
  );
  printWarnings(path, warnings);

  const { url, closed } = await serveViewer(exhibit, port);
  console.log(url);
  console.error('Press Esc in the page, or Ctrl-C here, to quit.');
  if (invocation.isOn('open')) {
    // It is a module with a default export, which the CommonJS bundle would wrap once too often.
    const { default: open }: typeof import('open') = createRequire(import.meta.url)('open');
    await open(url).catch(() => console.error('No browser could be started. Open that address in one.'));
  }
  await closed;
  return 0;
}
