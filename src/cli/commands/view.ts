import { createRequire } from 'node:module';
import { GpuHost } from '../../render/gpu/host.ts';
import { serveViewer } from '../../ui/viewer/server.ts';
import { printWarnings } from '../about-file.ts';
import { openExhibition } from '../exhibition.ts';
import type { Invocation } from '../invocation.ts';

const isPort = (value: number): boolean => Number.isInteger(value) && value >= 0 && value <= 65535;

export async function execute(invocation: Invocation): Promise<number> {
  const port = invocation.number('port', 'a port from 0 to 65535', isPort) ?? 0;
  // It starts only if swatches are to be fitted.
  const gpu = new GpuHost();
  try {
    const { subject, warnings, ...show } = await openExhibition(invocation, gpu);
    printWarnings(subject.path, warnings);
    const onLastTabClosed = (): void =>
      console.error(`The tab has closed. Open ${url} again, or press Ctrl-C to quit.`);
    const { url, closed } = await serveViewer({ ...show, onLastTabClosed }, port);
    console.log(url);
    console.error('Press Esc in the page, or Ctrl-C here, to quit.');
    if (invocation.isOn('open')) {
      // It is a module with a default export, which the CommonJS bundle would wrap once too often.
      const { default: open }: typeof import('open') = createRequire(import.meta.url)('open');
      await open(url).catch(() => console.error('No browser could be started. Open that address in one.'));
    }
    await closed;
    return 0;
  } finally {
    await gpu.close();
  }
}
