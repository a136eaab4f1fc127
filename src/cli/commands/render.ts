import { extname } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import { kinds, outputs } from '../../engine/catalog.ts';
import { standalone } from '../../engine/standalone.ts';
import { GpuHost } from '../../render/gpu/host.ts';
import { aboutFile, printWarnings } from '../about-file.ts';
import type { Invocation } from '../invocation.ts';
import { chooseSubject } from '../subject.ts';

export async function execute(invocation: Invocation): Promise<number> {
  const output = invocation.text('output');
  if (!output || extname(output).toLowerCase() !== '.png') throw new UsageError('Name the picture with -o FILE.png.');
  const gpu = new GpuHost();
  gpu.start();
  try {
    const { path, kind, picture, load } = await chooseSubject(invocation);
    const place = { destination: () => output, requested: { png: picture }, gpuPort: gpu.connect() };
    const { warnings } = await aboutFile(path, () =>
      standalone(place, async (context) => {
        const source = await load(context);
        await (await outputs.png.body()).build(source, picture, context, kinds[kind]);
      }),
    );
    printWarnings(path, warnings);
    return 0;
  } finally {
    await gpu.close();
  }
}
