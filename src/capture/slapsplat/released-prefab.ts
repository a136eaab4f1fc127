import type { OutputContext } from '../../core/context.ts';
import { partInfix } from '../../core/parts.ts';
import type { PartFrame } from '../../data/splat/packed-part.ts';
import type { UnityFiles } from '../../unity/write/files.ts';
import type { Prefab } from '../../unity/write/prefab.ts';
import { type Look, partObject } from './material.ts';

/** The prefab that 0.1.0 generated, from the frames in its `.slapsplat.json`. Undefined if that is gone or damaged. */
export function releasedPrefab(files: UnityFiles, look: Look, context: OutputContext): Prefab | undefined {
  try {
    const { parts }: { parts: PartFrame[] } = JSON.parse(String(context.existing('.slapsplat.json')));
    const children = parts.map((frame, index) => {
      const mesh = files.reference(`${partInfix(index)}.mesh.asset`, 'mesh');
      const materials = [files.reference(`${partInfix(index)}.mat`, 'material')];
      return partObject(`Part ${index + 1}`, frame, { mesh, materials }, { ...look, isStock: false, lit: true });
    });
    return { root: { name: context.name }, children };
  } catch {
    return undefined;
  }
}
