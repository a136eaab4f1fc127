import { resolve } from 'node:path';
import { type UpstreamPaths, writeAsUpstream } from '../capture/slapsplat/upstream.ts';
import { UsageError } from '../core/errors.ts';
import { fold } from '../core/paths.ts';
import { standalone } from '../engine/standalone.ts';
import { readSplats } from '../files/read-splats.ts';
import { surveyCapture } from '../kinds/splats/load.ts';
import { aboutFile, printWarnings } from './about-file.ts';

/** Does what slapsplat's own tools do with one input and the files named after it. */
export async function standIn(input: string, paths: UpstreamPaths): Promise<number> {
  const named = Object.values(paths).filter((path) => path !== undefined);
  if (new Set(named.map((path) => fold(resolve(path)))).size < named.length) {
    throw new UsageError('Two of the outputs have the same name.');
  }
  const destination = (role: string): string => paths[role as keyof UpstreamPaths] ?? '';
  const { value, warnings } = await aboutFile(input, () =>
    standalone({ destination }, async (context) => {
      // A PLY keeps its own axes whatever it declares, because people's scenes have already turned it.
      const capture = { ...(await readSplats(resolve(input), context)), minOpacity: undefined };
      const frame = await writeAsUpstream(capture, paths, context);
      await surveyCapture(capture, context);
      return { ...frame, total: capture.count };
    }),
  );
  printWarnings(input, warnings);
  const advice = paths.image ? ` A Custom Scale of ${value.customScale.toPrecision(4)} gives true sizes.` : '';
  console.error(`Kept ${value.count} of ${value.total} splats.${advice}`);
  return 0;
}
