import type { GLTF } from '@gltf-transform/core';
import type { Model } from '../../data/model/model.ts';
import { extensionOf } from './document.ts';

interface Vrm0 {
  humanoid?: { humanBones?: { bone: string; node: number }[] };
  materialProperties?: { renderQueue?: number }[];
}

interface Vrm1 {
  humanoid?: { humanBones?: Record<string, { node: number }> };
}

/** The humanoid map and the facing of a VRM. `nodeIndices` takes the file's node numbers to the model's. */
export function readVrm(json: GLTF.IGLTF, nodeIndices: Map<number, number>): Pick<Model, 'humanoid' | 'facing'> {
  const current = extensionOf<Vrm1>(json, 'VRMC_vrm');
  const old = extensionOf<Vrm0>(json, 'VRM');
  if (!current && !old) return {};
  const bones = current
    ? Object.entries(current.humanoid?.humanBones ?? {}).map(([bone, entry]) => ({ bone, node: entry?.node }))
    : (old?.humanoid?.humanBones ?? []);
  const humanoid: Record<string, number> = {};
  for (const { bone, node } of bones) {
    const index = nodeIndices.get(node);
    if (index !== undefined) humanoid[bone] = index;
  }
  return { humanoid, facing: [0, 0, current ? 1 : -1] };
}

/** Where a material comes among the blended ones, counted from Unity's transparent queue. */
export function renderOrderOf(json: GLTF.IGLTF, material: number): number {
  const TRANSPARENT_QUEUE = 3000;
  const queue = extensionOf<Vrm0>(json, 'VRM')?.materialProperties?.[material]?.renderQueue;
  if (queue !== undefined && queue > 0) return queue - TRANSPARENT_QUEUE;
  const toon = extensionOf<{ renderQueueOffsetNumber?: number; transparentWithZWrite?: boolean }>(
    json.materials?.[material],
    'VRMC_materials_mtoon',
  );
  // Those that write depth go before all the others.
  return (Number(toon?.renderQueueOffsetNumber) || 0) - (toon?.transparentWithZWrite ? 499 : 0);
}
