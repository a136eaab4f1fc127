import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { distFile } from '../../core/dist.ts';
import { UsageError } from '../../core/errors.ts';
import { writingIn } from '../../engine/task/diagnose.ts';
import type { Invocation } from '../invocation.ts';
import { starterManifest } from '../starter.ts';

export async function execute({ args: [folder = '.'] }: Invocation): Promise<number> {
  const path = join(folder, 'vrkiln.yaml');
  if (existsSync(path)) throw new UsageError(`${path} is already there. Edit it, or delete it first.`);
  const { text, inputs, passedOver } = starterManifest(
    resolve(folder),
    pathToFileURL(distFile('manifest.schema.json')).href,
  );
  writingIn(folder, () => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
  });
  for (const line of passedOver) console.error(line);
  const next = inputs > 0 ? `Build it with: vrkiln run "${path}"` : 'Take the # off a job and point it at your files.';
  console.error(`Wrote ${path}, with ${inputs} inputs. ${next}`);
  return 0;
}
