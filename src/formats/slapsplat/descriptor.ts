import { dirname } from 'node:path';
import type { SplatSource } from '../../data/splat/source.ts';
import { hasJsonKey, hasUnityClass, isYaml, type ReadableFormat } from '../format.ts';

const TEXTURE_CLASS = 28;

export const slapsplat: ReadableFormat<SplatSource> = {
  name: 'slapsplat assets',
  kinds: ['splats'],
  extensions: ['.json'],
  listed: 'by-content',
  matches: (head) => hasJsonKey(head, 'customScale') || hasUnityClass(head, TEXTURE_CLASS),
  admits: (head) => hasJsonKey(head, 'parts') || isYaml(head),
  async read({ path, head }, context) {
    const { readSlapsplat, readSlapsplatImage } = await import('./decode.ts');
    if (isYaml(head)) return readSlapsplatImage(path, context);
    const { JsonFields } = await import('../json-fields.ts');
    return readSlapsplat(JsonFields.parse(context.read(path), 'JSON file'), dirname(path), context);
  },
};
