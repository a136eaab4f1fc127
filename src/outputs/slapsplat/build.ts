import { shippedSplats } from '../../capture/fit/shipped.ts';
import { estimateDownload } from '../../capture/slapsplat/download-size.ts';
import { scatter, withZUp } from '../../capture/slapsplat/falling.ts';
import { addLook } from '../../capture/slapsplat/look.ts';
import { DATA_PROPERTIES, type Look, partMaterial, partObject } from '../../capture/slapsplat/material.ts';
import { type AssetBuffers, allocateAssetBuffers, PartAssets } from '../../capture/slapsplat/part-assets.ts';
import { releasedPrefab } from '../../capture/slapsplat/released-prefab.ts';
import { fitPart } from '../../capture/swatch/part.ts';
import { PartEncoder } from '../../capture/swatch/part-encoder.ts';
import { requireSwatches, sharedSwatches } from '../../capture/swatch/shared-pass.ts';
import { splitForPrecision } from '../../capture/swatch/split.ts';
import type { OutputContext } from '../../core/context.ts';
import { partInfix } from '../../core/parts.ts';
import type { PartFrame } from '../../data/splat/packed-part.ts';
import { GRID_STEPS } from '../../data/splat/packed-part.ts';
import type { Capture } from '../../data/splat/source.ts';
import type { UnityAsset } from '../../unity/write/asset.ts';
import { UnityFiles } from '../../unity/write/files.ts';
import { type PrefabObject, prefabAsset } from '../../unity/write/prefab.ts';
import type { OutputOptions } from './descriptor.ts';

/** What all of a capture's parts are written with. */
interface Job {
  files: UnityFiles;
  buffers: AssetBuffers;
  look: Look;
  withHarmonics: boolean;
  compact: boolean;
}

async function addPart(encoder: PartEncoder, index: number, job: Job): Promise<PrefabObject> {
  const { files, buffers, look, withHarmonics, compact } = job;
  const { frame } = encoder.part;
  const prefix = partInfix(index);
  const assets = new PartAssets(encoder, buffers, withHarmonics);
  const add = (suffix: string, make: (name: string) => UnityAsset): Promise<void> =>
    files.add(prefix + suffix, make(files.objectName(prefix + suffix)));
  await add('.image.asset', (name) => assets.image(name));
  await add('.mesh.asset', (name) => assets.mesh(name));
  await add('.order.asset', (name) => assets.order(name, compact));
  if (withHarmonics) await add('.sh.asset', (name) => assets.harmonics(name));

  const textures = {
    image: files.reference(`${prefix}.image.asset`, 'texture'),
    order: files.reference(`${prefix}.order.asset`, 'texture'),
    harmonics: withHarmonics ? files.reference(`${prefix}.sh.asset`, 'texture') : null,
  };
  const suffix = `${prefix}.mat`;
  await files.addMaterial(suffix, partMaterial(files.objectName(suffix), frame, textures, look), DATA_PROPERTIES);
  const mesh = files.reference(`${prefix}.mesh.asset`, 'mesh');
  return partObject(`Part ${index + 1}`, frame, { mesh, materials: [files.reference(suffix, 'material')] }, look);
}

function sidecarText(name: string, frames: PartFrame[], { withHarmonics, look }: Job): string {
  const parts = frames.map((frame, index) => {
    const file = (kind: string): string => `${name}${partInfix(index)}.${kind}.asset`;
    return {
      ...frame,
      image: file('image'),
      mesh: file('mesh'),
      order: file('order'),
      sh: withHarmonics ? file('sh') : null,
    };
  });
  return `${JSON.stringify({ version: 1, ...(look.isStock && { up: 'z' }), parts }, null, 2)}\n`;
}

/** Half a step of the grid, taking the capture's unit as a metre, as Unity does. */
const positionErrorMm = ({ extent }: PartFrame): number => Number(((500 * extent) / GRID_STEPS).toPrecision(3));

export async function build(source: Capture, options: OutputOptions, context: OutputContext): Promise<void> {
  const { compact } = options;
  const files = await UnityFiles.open(context, { ...options, isNoisy: true });
  const look = await addLook(files, options, context);
  const { capture, likeness } = await shippedSplats(source, options, context);
  const withHarmonics = options.sh && capture.shDegree > 0;
  const swatches = await sharedSwatches(
    look.isStock ? withZUp(capture) : capture,
    { harmonics: withHarmonics },
    context,
  );
  requireSwatches(swatches);

  const encoders = context.stage('pack', () =>
    splitForPrecision(swatches, withHarmonics).map(
      (group) => new PartEncoder(swatches, fitPart(swatches, group, withHarmonics), context),
    ),
  );
  const frames = encoders.map(({ part }) => part.frame);
  const buffers = allocateAssetBuffers(swatches, frames[0].count);
  const job = { files, buffers, look, withHarmonics, compact };
  const objects: PrefabObject[] = [];
  let downloadBytes = 0;
  for (const [index, encoder] of encoders.entries()) {
    if (look.isStock) scatter(encoder.part.members);
    else if (compact) encoder.arrangeInMortonOrder(buffers.sorting);
    downloadBytes += estimateDownload(encoder, buffers.piece, job);
    objects.push(await context.stage('write', () => addPart(encoder, index, job)));
  }
  files.recallPrefab('.prefab', () => releasedPrefab(files, look, context));
  await files.add('.prefab', prefabAsset({ name: context.name }, objects));
  await files.finish();
  await context.write('.slapsplat.json', sidecarText(context.name, frames, job));

  const errors = frames.map(positionErrorMm);
  context.addStats({
    kept: swatches.count,
    parts: frames.length,
    positionErrorMm: Math.max(...errors),
    ...(frames.length > 1 && { partPositionErrorsMm: errors }),
    downloadBytes,
    ...(likeness !== undefined && { likeness }),
  });
}
