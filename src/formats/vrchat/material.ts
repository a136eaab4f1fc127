// The material's properties that describe a level's data.

import type { ReadContext } from '../../core/context.ts';
import { coefficientCount } from '../../data/splat/source.ts';
import { JsonFields } from '../json-fields.ts';
import { type Level, type LevelShape, slotsOf, type TextureName, widthBitsOf } from './layout.ts';
import { readLevel } from './sidecar.ts';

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

/** The level that a saved material draws, from its numbers and its textures' files. */
export function levelOfMaterial(
  numbers: Record<string, number>,
  files: Record<string, string>,
  context: ReadContext,
): Level {
  const { _Slots, _Coefficients = 0, _GroupSize = 1, _Axes = 0, _Antialiased } = numbers;
  const description = {
    look: TEXTURE_PROPERTIES.orders in files ? 'gaussian' : 'swatch',
    count: _Slots,
    shDegree: Math.sqrt(_Coefficients + 1) - 1,
    antialiased: _Antialiased > 0 || undefined,
    groupSize: _GroupSize,
    axisCount: _Axes,
    // Each texture goes by its property's name.
    ...TEXTURE_PROPERTIES,
  };
  const fields = new JsonFields(description, 'material');
  const locate = (property: string): string => {
    if (property in files) return files[property];
    throw fields.wrong(property, 'a texture of the project');
  };
  return readLevel(fields, locate, context);
}
