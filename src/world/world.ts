import { glMatrix } from 'gl-matrix';
import type { Diagnostic } from '../core/errors.ts';
import type { Matrix, Model, Vector3 } from '../model/model.ts';
import type { Loaded } from './load.ts';
import { type Piece, piecesOf } from './survey.ts';

/** Where players appear, in the model's space. */
export interface Spawn {
  position: Vector3;
  /** Degrees about Y from facing +Z. Players stay upright, however the spawn is tilted. */
  turn: number;
}

/** A loaded `worlds:` input. Like every model it is right-handed: Unity's space with X negated. */
export interface World {
  model: Model;
  pieces: Piece[];
  spawn: Spawn | null;
  /** How many of the assets that it needs are missing or unreadable. */
  unresolved: number;
  faults: Diagnostic[];
}

function spawnAt(matrix: Matrix): Spawn | null {
  if (!matrix.every(Number.isFinite)) return null;
  return { position: [matrix[12], matrix[13], matrix[14]], turn: glMatrix.toDegree(Math.atan2(matrix[8], matrix[10])) };
}

export function worldOf({ model, spawn, project }: Loaded): World {
  return {
    model,
    pieces: piecesOf(model),
    spawn: spawn < 0 ? null : spawnAt(model.nodes[spawn].world),
    unresolved: project.unresolved,
    faults: project.faults,
  };
}
