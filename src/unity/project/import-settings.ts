import type { ReadContext } from '../../core/context.ts';
import type { unitySettingsOf } from './model-settings.ts';

/** How Unity imports the asset at `path`, or null where it has no `.meta`. */
export async function importSettingsOf(
  path: string,
  context: ReadContext,
): Promise<ReturnType<typeof unitySettingsOf> | null> {
  if (context.typeOf(`${path}.meta`) !== 'file') return null;
  return (await import('./model-settings.ts')).unitySettingsOf(path, context);
}
