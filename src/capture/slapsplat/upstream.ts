import { parse } from 'node:path';
import type { OutputContext } from '../../core/context.ts';
import type { PartFrame } from '../../data/splat/packed-part.ts';
import type { Capture } from '../../data/splat/source.ts';
import { type UnityAsset, writeAsset } from '../../unity/write/asset.ts';
import { wholeGroup } from '../swatch/group.ts';
import { upstreamPart } from '../swatch/part.ts';
import { PartEncoder } from '../swatch/part-encoder.ts';
import { requireSwatches } from '../swatch/shared-pass.ts';
import { readSwatches } from '../swatch/swatches.ts';
import { writeQuads } from '../swatch/write-quads.ts';
import { allocateAssetBuffers, PartAssets } from './part-assets.ts';

/** The files to write, of those that slapsplat's own tools make. */
export type UpstreamPaths = Partial<Record<'quads' | 'image' | 'mesh' | 'order' | 'sh', string>>;

/** Packs a capture as one part, by the conventions that hand-tuned materials rely on. Suffixes are the paths' keys. */
export async function writeAsUpstream(
  capture: Capture,
  paths: UpstreamPaths,
  context: OutputContext,
): Promise<PartFrame> {
  const needs = { harmonics: paths.sh !== undefined, rotations: paths.quads !== undefined };
  using swatches = await readSwatches(capture, needs, context);
  requireSwatches(swatches);
  const part = upstreamPart(swatches, wholeGroup(swatches));
  const buffers = allocateAssetBuffers(swatches, swatches.count);
  const assets = new PartAssets(new PartEncoder(swatches, part, context), buffers, needs.harmonics);

  async function write(role: keyof UpstreamPaths, make: (name: string) => UnityAsset): Promise<void> {
    const path = paths[role];
    if (path !== undefined) await writeAsset(context.create(role), make(parse(path).name));
  }
  if (needs.rotations) await writeQuads(context.create('quads'), swatches, part.frame.center);
  await write('image', (name) => assets.image(name));
  await write('mesh', (name) => assets.mesh(name));
  await write('order', (name) => assets.order(name, false));
  await write('sh', (name) => assets.harmonics(name));
  return part.frame;
}
