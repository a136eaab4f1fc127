import { materialsOf } from '../../avatar/materials.ts';
import type { ModelSource } from '../../avatar/source.ts';
import type { ReadContext } from '../../core/context.ts';
import { boundsOf } from '../../data/model/bounds.ts';
import { isInvisible } from '../../data/model/invisible.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import { nothingDrawn } from '../../data/model/nothing-drawn.ts';
import { fitCamera } from '../../render/camera.ts';
import type { Framing, Scene, SceneMesh } from '../../render/scene.ts';
import type { ModelStaging } from '../world/options.ts';
import { dressGeometries } from './dress.ts';
import { withinView } from './in-view.ts';
import { type MergedGeometry, mergeGeometry } from './merge.ts';
import { withOutlinesCulled } from './outlines.ts';
import { detailFrom, FULL_DETAIL, type LookOptions, type TextureDetail } from './texture-need.ts';
import { warnOfUndrawn } from './undrawn.ts';
import { wireGeometries } from './wires.ts';

/** In a close look no texel may be larger than a pixel, where a whole view takes the nearest size. */
const CLOSE_MARGIN = Math.SQRT2;

/** Chooses the camera, given the vertices that are drawn. */
export type Framer = (positions: Float32Array) => Framing;

async function surfacesOf(source: ModelSource, context: ReadContext): Promise<MergedGeometry> {
  const materials = await materialsOf(source, context);
  // A material that is nothing but fur, say, never reaches the picture.
  warnOfUndrawn(materials.filter(isInvisible), context);
  return context.stage('transform', () => withOutlinesCulled(mergeGeometry({ ...source.model, materials })));
}

/** The detail at which all of a model just fills the picture. */
function fittedDetail(positions: Float32Array, { width, height }: LookOptions): TextureDetail {
  const { min, max } = boundsOf([positions]);
  const across = Math.max(max[0] - min[0], max[2] - min[2]);
  const pixelsPerMetre = Math.min(height / (max[1] - min[1]), (2 * width) / across);
  return () => pixelsPerMetre;
}

/** A model as one mesh that is to stand in a world. `isNear` says that a camera will show only a part of it. */
export async function modelMesh(
  source: ModelSource,
  options: LookOptions,
  context: ReadContext,
  isNear = false,
): Promise<SceneMesh> {
  const geometry = await surfacesOf(source, context);
  if (geometry.indices.length === 0) throw nothingDrawn();
  const detail = isNear || options.closeUp || options.eye ? FULL_DETAIL : fittedDetail(geometry.positions, options);
  const [mesh] = await dressGeometries([geometry], detail, context);
  return mesh;
}

/** A model alone. A camera that is not simply fitted is found first, so that textures are as fine as it needs. */
async function modelScene(
  source: ModelSource,
  options: LookOptions & ModelStaging,
  context: ReadContext,
  frame?: Framer,
): Promise<Scene> {
  const surfaces = await surfacesOf(source, context);
  const wires = wireGeometries(source.model);
  const points = joinArrays(
    Float32Array,
    [surfaces, ...wires].map(({ positions }) => positions),
  );
  if (points.length === 0) throw nothingDrawn();
  const framing = frame?.(points) ?? { points };
  const dressed = async (shown: MergedGeometry, detail: TextureDetail): Promise<Scene> => ({
    meshes: await dressGeometries([shown, ...wires], detail, context),
    framing,
  });
  if (options.closeUp) return dressed(surfaces, FULL_DETAIL);
  if (!frame && !options.eye) return dressed(surfaces, fittedDetail(points, options));
  const orbit = fitCamera(framing, options);
  // A turntable goes round, and trails widen the frame afterwards.
  const moves = options.frames !== undefined || options.trails !== undefined;
  const seen = detailFrom(orbit, options, moves);
  return dressed(
    moves ? surfaces : withinView(surfaces, orbit, options),
    (centre, radius) => seen(centre, radius) * CLOSE_MARGIN,
  );
}

/** A still picture must then be taken with the camera that `fitCamera` gives for the scene's framing. */
export async function buildScene(
  source: ModelSource,
  options: LookOptions & ModelStaging,
  context: ReadContext,
  frame?: Framer,
): Promise<Scene> {
  const { world, trails } = options;
  const scene =
    world === undefined
      ? await modelScene(source, options, context, frame)
      : await (await import('../world/in-world.ts')).inWorld(
          await modelMesh(source, options, context, frame !== undefined),
          world,
          options,
          context,
        );
  return trails ? (await import('../staged-trails.ts')).withTrails(scene, trails, world === undefined, context) : scene;
}
