import { AssetError } from '../../core/errors.ts';
import type { Vec3 } from '../../core/geometry.ts';

export const MAX_POINTS = 4_000_000;

/** sRGB, from 0 to 1. */
export type Rgb = [red: number, green: number, blue: number];

/** A stroke as its file has it, on Unity's axes and in metres. */
export interface Stroke {
  /** Three a point, all finite. */
  positions: Float32Array;
  /** The whole width of the line. */
  width: number;
  /** One colour, or the evenly spaced keys of a gradient from the first point to the last. */
  colors: Rgb[];
}

export interface Drawing {
  format: 'qvpen-json' | 'qvpen-log' | 'tilt';
  strokes: Stroke[];
  /** The direction in which its artist looked at it, where the file says. */
  gaze?: Vec3;
}

export type Warn = (code: string, message: string) => void;

export const pointCount = (strokes: Stroke[]): number =>
  strokes.reduce((sum, stroke) => sum + stroke.positions.length / 3, 0);

export function checkPointCount(count: number): void {
  if (count > MAX_POINTS) {
    throw new AssetError('too-large', `It has more than ${MAX_POINTS} points or strokes. Split the drawing.`);
  }
}

/** `index` counts from 0, and the message from 1. */
export function badStroke(index: number, fault: string): AssetError {
  return new AssetError(
    'bad-stroke',
    `Stroke ${index + 1} ${fault}. Correct or remove it, or export the drawing again.`,
  );
}
