// The material's properties that describe a level's data.

import { coefficientCount } from '../../data/splat/source.ts';
import { type LevelShape, slotsOf, type TextureName, widthBitsOf } from './layout.ts';

export const TEXTURE_PROPERTIES: Record<TextureName, string> = {
  splats: '_Splats',
  tables: '_Tables',
  orders: '_Orders',
};

export function shapeFloats(shape: LevelShape): Record<string, number> {
  return {
    _Slots: slotsOf(shape),
    _WidthBits: widthBitsOf(shape),
    _Coefficients: coefficientCount(shape.shDegree),
    ...(shape.look === 'gaussian' && {
      _GroupSize: shape.groupSize,
      _Axes: shape.axisCount,
      _Antialiased: Number(shape.antialiased),
    }),
  };
}
