import { materialsOf } from '../../avatar/materials.ts';
import type { ModelSource } from '../../avatar/source.ts';
import type { ReadContext } from '../../core/context.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { fitCamera } from '../../render/camera.ts';
import type { Framing, Scene, SceneMesh } from '../../render/scene.ts';
import type { ModelStaging } from '../world/options.ts';
import { dressGeometries } from './dress.ts';
import { withinView } from './in-view.ts';
import { type MergedGeometry, mergeGeometry } from './merge.ts';
import { withOutlinesCulled } from './outlines.ts';
import { detailFrom, FULL_DETAIL, type LookOptions } from './texture-need.ts';
import { wireGeometries } from './wires.ts';

/** Chooses the camera, given the vertices that are drawn. */
export type Framer = (positions: Float32Array) => Framing;

async function surfacesOf(source: ModelSource, context: ReadContext): Promise<MergedGeometry> {
  const materials = await materialsOf(source, context);
  return context.stage('transform', () => withOutlinesCulled(mergeGeometry({ ...source.model, materials })));
}

/** A model as one mesh that is to stand in a world, with textures fine enough for it to fill the picture. */
export async function modelMesh(source: ModelSource, options: LookOptions, context: ReadContext): Promise<SceneMesh> {
  const geometry = await surfacesOf(source, context);
  if (geometry.indices.length === 0) throw nothingDrawn();
  const { min, max } = boundsOf([geometry.positions]);
  const across = Math.max(max[0] - min[0], max[2] - min[2]);
  const pixelsPerMetre = Math.min(options.height / (max[1] - min[1]), (2 * options.width) / across);
  const mayComeNear = options.closeUp || options.eye || options.fov;
  const [mesh] = await dressGeometries([geometry], mayComeNear ? FULL_DETAIL : () => pixelsPerMetre, context);
  return mesh;
}

/** A model alone. The camera is chosen first, so that textures are as fine as it needs and no finer. */
async function modelScene(
  source: ModelSource,
  options: LookOptions,
  context: ReadContext,
  frame: Framer,
): Promise<Scene> {
  const surfaces = await surfacesOf(source, context);
  const wires = wireGeometries(source.model);
  const points = joinArrays(
    Float32Array,
    [surfaces, ...wires].map(({ positions }) => positions),
  );
  if (points.length === 0) throw nothingDrawn();
  const framing = frame(points);
  const orbit = fitCamera(framing, options);
  const circles = options.frames !== undefined;
  const isStill = !options.closeUp && !circles;
  const shown = isStill ? withinView(surfaces, orbit, options) : surfaces;
  const detail = options.closeUp ? FULL_DETAIL : detailFrom(orbit, options, circles);
  return { meshes: await dressGeometries([shown, ...wires], detail, context), framing };
}

/** A still picture must then be taken with the camera that `fitCamera` gives for the scene's framing. */
export async function buildScene(
  source: ModelSource,
  options: LookOptions & ModelStaging,
  context: ReadContext,
  frame: Framer = (points) => ({ points }),
): Promise<Scene> {
  const { world, trails } = options;
  // Trails widen the frame afterwards.
  const look = trails ? { frames: 1, ...options } : options;
  const scene =
    world === undefined
      ? await modelScene(source, look, context, frame)
      : await (await import('../world/in-world.ts')).inWorld(
          await modelMesh(source, options, context),
          world,
          options,
          context,
        );
  return trails ? (await import('../staged-trails.ts')).withTrails(scene, trails, world === undefined, context) : scene;
}
