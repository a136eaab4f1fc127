import { AssetError } from '../core/errors.ts';

const MAX_TRIANGLES = 30_000_000;

export function checkTriangleCount(triangles: number): void {
  if (triangles <= MAX_TRIANGLES) return;
  throw new AssetError('too-large', 'The model has over 30 million triangles. Split or simplify it.');
}
