import { dirname } from 'node:path';
import type { ReadContext } from '../../core/context.ts';
import type { ModelSettings } from './model-settings.ts';

/** How Unity imports the model at `path`, or null where it has no `.meta`. */
export async function importSettingsOf(path: string, context: ReadContext): Promise<ModelSettings | null> {
  if (context.typeOf(`${path}.meta`) !== 'file') return null;
  const [{ ModelSettings }, { UnityProject }] = await Promise.all([
    import('./model-settings.ts'),
    import('./project.ts'),
  ]);
  return new ModelSettings(path, new UnityProject(dirname(path), context));
}
