import { mat4, vec3 } from 'gl-matrix';
import { cached } from '../../core/cached.ts';
import type { ReadContext } from '../../core/context.ts';
import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { joinArrays } from '../../data/model/join-arrays.ts';
import type { Layers, Matrix, Scene, SceneMesh } from '../../render/scene.ts';
import type { Effect } from '../../unity/project/effects.ts';
import { diagonalOf, type Piece } from '../../unity/project/survey.ts';
import type { World } from '../../unity/project/world.ts';
import { cornersOf } from './frame-world.ts';
import { buildStage, type Stage, type StageOptions, stageScene } from './stage.ts';

const SAMPLES = 2000;
/** The share of a capture that is left out of its box at each end of each axis, as floaters. */
const TRIM = 0.01;
/** Metres. A larger capture is a landscape or a sky. */
const SMALLEST_BACKDROP = 40;

/** A stage with the splats and trails that its world holds. */
export interface FurnishedStage extends Stage {
  effects: Required<Omit<Layers, 'meshes'>>;
  /** The boxes of those that belong in a picture of the whole world. */
  framed: Piece[];
}

function pieceOf(count: number, pointAt: (index: number) => ArrayLike<number>, transform: Matrix, trim: number): Piece {
  const length = Math.min(count, SAMPLES);
  const points = Array.from({ length }, (_, sample) =>
    vec3.transformMat4([], Array.from(pointAt(Math.floor((sample * count) / length))), transform),
  );
  const sorted = [0, 1, 2].map((axis) => Float64Array.from(points, (point) => point[axis]).sort());
  const [min, max] = [trim, 1 - trim].map(
    (share) => sorted.map((values) => values[Math.round(share * (length - 1))]) as Vec3,
  );
  return { min, max, isBackdrop: diagonalOf({ min, max }) > SMALLEST_BACKDROP };
}

function piecesOf({ splats, gaussians, trails }: FurnishedStage['effects']): Piece[] {
  const pieces = [
    ...splats.map(({ part: { count, image }, transform }) => {
      const steps = new Int16Array(image.buffer, image.byteOffset, image.length / 2);
      return pieceOf(
        count,
        (index) => vec3.scale([], steps.subarray(8 * index, 8 * index + 3), 1 / 1000),
        transform,
        TRIM,
      );
    }),
    ...gaussians.map(({ count, centers, transform }) =>
      pieceOf(count, (index) => centers.subarray(4 * index, 4 * index + 3), transform, TRIM),
    ),
    ...trails.map(({ points }) =>
      pieceOf(points.length / 8, (index) => points.subarray(8 * index, 8 * index + 3), mat4.create() as Matrix, 0),
    ),
  ];
  return pieces.filter((piece) => Number.isFinite(diagonalOf(piece)));
}

/** Copies of one prefab share its arrays. One that cannot be read is left out, with a warning. */
async function loadEffects(effects: Effect[], context: ReadContext): Promise<FurnishedStage['effects']> {
  const all: FurnishedStage['effects'] = { splats: [], gaussians: [], trails: [] };
  const read = new Map<string, Promise<Layers>>();
  for (const effect of effects) {
    const { layersOfEffect } = await import('./effect-layers.ts');
    const {
      splats = [],
      gaussians = [],
      trails = [],
    } = await cached(read, JSON.stringify([effect.mesh, effect.materials]), () =>
      layersOfEffect(effect, context).catch((error): Layers => {
        if (!(error instanceof AssetError)) throw error;
        context.warn(error.code, `"${effect.name}" is left out. ${error.message}`);
        return {};
      }),
    );
    const placed = <Layer extends { transform: Matrix }>(layer: Layer): Layer => ({
      ...layer,
      transform: mat4.multiply([], effect.matrix, layer.transform),
    });
    all.splats.push(...splats.map(placed));
    all.gaussians.push(...gaussians.map(placed));
    all.trails.push(...trails);
  }
  return all;
}

export async function furnishStage(world: World, options: StageOptions, context: ReadContext): Promise<FurnishedStage> {
  const effects = await loadEffects(world.effects, context);
  const pieces = piecesOf(effects);
  const stage = await buildStage({ ...world, pieces: [...world.pieces, ...pieces] }, options, context);
  return { ...stage, effects, framed: pieces.filter((piece) => stage.subject.includes(piece)) };
}

export function furnishedScene(
  stage: FurnishedStage,
  avatar: SceneMesh | null,
  options: StageOptions,
  context: ReadContext,
): Scene {
  const { framing, ...layers } = stageScene(stage, avatar, options, context);
  // A framing with its own orbit is of the avatar.
  const framed = framing.orbit ? [] : stage.framed;
  const points = framed.length > 0 ? joinArrays(Float32Array, [framing.points, cornersOf(framed)]) : framing.points;
  return { ...layers, ...stage.effects, framing: { ...framing, points } };
}
