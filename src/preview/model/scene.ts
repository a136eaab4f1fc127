import { materialsOf } from '../../avatar/materials.ts';
import type { ModelSource } from '../../avatar/source.ts';
import type { ReadContext } from '../../core/context.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import type { Scene, SceneMesh } from '../../render/scene.ts';
import type { PictureOptions } from '../options.ts';
import type { ModelStaging } from '../world/options.ts';
import { dressGeometry } from './dress.ts';
import { mergeGeometry } from './merge.ts';
import { withOutlinesCulled } from './outlines.ts';

/** A model as one mesh, two-sided, with textures fine enough for it to fill a picture of this size. */
export async function modelMesh(
  source: ModelSource,
  { width, height }: PictureOptions,
  context: ReadContext,
): Promise<SceneMesh> {
  const materials = (await materialsOf(source, context)).map((material) => ({ ...material, cullsBack: false }));
  const geometry = context.stage('transform', () => mergeGeometry({ ...source.model, materials }));
  if (geometry.indices.length === 0) throw nothingDrawn();
  const { min, max } = boundsOf([geometry.positions]);
  const across = Math.max(max[0] - min[0], max[2] - min[2]);
  const pixelsPerMetre = Math.min(height / (max[1] - min[1]), (2 * width) / across);
  const detail = { pixelsPerMetre, maxSide: 2 * Math.max(width, height) };
  return dressGeometry(withOutlinesCulled(geometry), detail, context);
}

export async function buildScene(
  source: ModelSource,
  options: PictureOptions & ModelStaging,
  context: ReadContext,
): Promise<Scene> {
  const mesh = await modelMesh(source, options, context);
  const { world, trails } = options;
  const scene =
    world === undefined
      ? { meshes: [mesh], framing: { points: mesh.positions } }
      : await (await import('../world/in-world.ts')).inWorld(mesh, world, options, context);
  return trails ? (await import('../staged-trails.ts')).withTrails(scene, trails, world === undefined, context) : scene;
}
