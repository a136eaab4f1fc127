import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { sampleAvatarFbx } from '../../src/cli/samples/avatar.ts';

/** One model from each folder of the corpus that holds a character. */
function corpusModels(corpus: string): { folder: string; model: string }[] {
  return readdirSync(corpus)
    .sort()
    .filter((name) => name !== 'vrm1-isbinary' && name !== 'SOURCES.md')
    .map((name) => {
      const folder = join(corpus, name);
      const [model] = ['**/*.gltf', '**/*.{fbx,vrm,glb}'].flatMap((pattern) => globSync(pattern, { cwd: folder }));
      return { folder, model };
    });
}

export interface Library {
  /** Every avatar's model file. The first `distinct` differ, and the rest repeat them in turn. */
  models: string[];
  distinct: number;
}

/** `count` avatars, each in a folder of its own below `folder`. */
export function copyCorpus(shared: string, folder: string, count: number): Library {
  const originals = corpusModels(join(shared, 'corpus', 'avatars'));
  const models = Array.from({ length: count }, (_, index) => {
    const original = originals[index % originals.length];
    const copy = join(folder, String(index).padStart(4, '0'));
    cpSync(original.folder, copy, { recursive: true });
    return join(copy, original.model);
  });
  return { models, distinct: Math.min(count, originals.length) };
}

/** `models` with every fifth replaced by a 70,000-triangle avatar with two 4096 x 4096 textures. */
export async function withHeavyAvatars(models: string[], folder: string): Promise<string[]> {
  const heavy = await sampleAvatarFbx({ triangles: 70_000, textureSize: 4096 });
  mkdirSync(folder, { recursive: true });
  return models.map((model, index) => {
    if (index % 5 !== 0) return model;
    writeFileSync(join(folder, `${index}.fbx`), heavy);
    return join(folder, `${index}.fbx`);
  });
}
