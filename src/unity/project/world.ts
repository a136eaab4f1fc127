import { glMatrix, mat4 } from 'gl-matrix';
import type { Diagnostic } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';
import { mendModel } from '../../data/model/check.ts';
import { isUsable } from '../../data/model/limits.ts';
import type { Matrix, Model } from '../../data/model/model.ts';
import type { Assembly } from './assemble.ts';
import type { Effect } from './effects.ts';
import type { UnityProject } from './project.ts';
import { type Piece, piecesOf } from './survey.ts';

/** Where players appear, in the model's space. */
export interface Spawn {
  position: Vec3;
  /** Degrees about Y from facing +Z. Players stay upright, however the spawn is tilted. */
  turn: number;
}

/** A loaded `worlds:` input. Like every model it is right-handed: Unity's space with X negated. */
export interface World {
  model: Model;
  pieces: Piece[];
  effects: Effect[];
  spawn: Spawn | null;
  /** How many of the assets that it needs are missing or unreadable. */
  unresolved: number;
  faults: Diagnostic[];
}

function spawnAt(matrix: Matrix): Spawn | null {
  if (!matrix.every(isUsable)) return null;
  return { position: [matrix[12], matrix[13], matrix[14]], turn: glMatrix.toDegree(Math.atan2(matrix[8], matrix[10])) };
}

export function worldOf({ model, spawn, effects }: Assembly, project: UnityProject): World {
  const broken = mendModel(model).filter(({ mesh, hidden }) => mesh !== undefined && !hidden);
  for (const node of broken) node.hidden = true;
  if (broken.length > 0) {
    project.context.warn(
      'non-finite-vertices',
      `${broken.length} meshes, such as "${broken[0].name}", have positions that are not numbers or are beyond all reach, and are left out.`,
    );
  }
  return {
    model,
    pieces: piecesOf(model),
    effects: effects
      .map(({ effect, node }) => ({
        ...effect,
        matrix: Array.from(mat4.scale([], model.nodes[node].world, [-1, 1, 1])),
      }))
      .filter(({ matrix }) => matrix.every(isUsable)),
    spawn: spawn < 0 ? null : spawnAt(model.nodes[spawn].world),
    unresolved: project.unresolved,
    faults: project.faults,
  };
}
