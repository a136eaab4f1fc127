import { extname } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import { kinds, outputs } from '../../engine/catalog.ts';
import { standalone } from '../../engine/standalone.ts';
import type { PictureFormat } from '../../formats/png.ts';
import { GpuHost } from '../../render/gpu/host.ts';
import { aboutFile, printWarnings } from '../about-file.ts';
import type { Invocation } from '../invocation.ts';
import { chooseSubject } from '../subject.ts';

const FORMATS = new Map<string, PictureFormat>([
  ['.png', 'png'],
  ['.jpg', 'jpg'],
  ['.jpeg', 'jpg'],
  ['.webp', 'webp'],
]);

export async function execute(invocation: Invocation): Promise<number> {
  const file = invocation.text('output') ?? '';
  const format = FORMATS.get(extname(file).toLowerCase());
  if (!format) throw new UsageError('Name the picture with -o FILE.png, .jpg or .webp.');
  const gpu = new GpuHost();
  gpu.start();
  try {
    const { path, kind, output, picture, load } = await chooseSubject(invocation);
    const place = {
      destination: () => file,

      gpuPort: gpu.connect(),
      allow: invocation.list('allow'),
    };
    const { warnings } = await aboutFile(path, () =>
      standalone(place, async (context) => {
        const source = await load(context);
        await (await outputs[output].body()).build(source, { ...picture, format }, context, kinds[kind]);
      }),
    );
    printWarnings(path, warnings);
    return 0;
  } finally {
    await gpu.close();
  }
}
