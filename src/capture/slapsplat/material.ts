import type { Vec3 } from '../../core/geometry.ts';
import type { PartFrame } from '../../data/splat/packed-part.ts';
import { OBJECT_WIDTH } from '../../data/splat/packed-part.ts';
import type { Material } from '../../unity/write/material.ts';
import type { PrefabObject, PrefabRenderer } from '../../unity/write/prefab.ts';
import { MAIN_FILE_IDS, type Reference } from '../../unity/write/syntax.ts';
import type { Tone } from './options.ts';

/** `SlapSplat.shader` and `Swatch.png`, by the GUIDs that they have in slapsplat's own project. */
export const STOCK_SHADER: Reference = {
  fileID: MAIN_FILE_IDS.shader,
  guid: '75ad30ac333841c488b1c5e310cd1e5e',
  type: 3,
};
export const STOCK_BRUSH: Reference = {
  fileID: MAIN_FILE_IDS.texture,
  guid: '2fc5e2cff49e3f6429230eedbbc4eacb',
  type: 3,
};

/** These describe the data, so a run brings them up to date even in a material that someone has tuned. */
export const DATA_PROPERTIES = ['_GeoData', '_OrderData', '_SHData', '_CustomScale', '_SHImpact'];

/** What all of a capture's materials share. */
export interface Look extends Tone {
  /** slapsplat's own shader, for which the data is stored as falling.ts says. */
  isStock: boolean;
  lit: boolean;
  shader: Reference;
  brush: Reference | null;
}

interface PartTextures {
  image: Reference;
  order: Reference;
  harmonics: Reference | null;
}

export function partMaterial(name: string, frame: PartFrame, textures: PartTextures, look: Look): Material {
  // Each is both a property and a keyword.
  const toggles = Object.entries({
    _UseSH: textures.harmonics !== null,
    _EnablePaintSwatch: look.style === 'brush',
    _Obeloid: look.style === 'obeloid',
    ...(!look.isStock && { _Lit: look.lit }),
  });
  return {
    name,
    shader: look.shader,
    keywords: toggles.filter(([, isOn]) => isOn).map(([keyword]) => keyword),
    renderQueue: -1,
    textures: {
      _GeoData: textures.image,
      _OrderData: textures.order,
      _SHData: textures.harmonics,
      _Swatch: look.brush,
    },
    floats: {
      ...Object.fromEntries(toggles.map(([property, isOn]) => [property, Number(isOn)])),
      _CustomScale: frame.customScale,
      _SHImpact: frame.shImpact,
      _Brightness: look.brightness,
      _Gamma: look.gamma,
      _EmissionAmount: look.emission,
      _AlphaCull: 0,
      _ColorCull: 0,
    },
    colors: {},
  };
}

/** A quarter turn about X, as x, y, z and w. */
const Z_TO_Y: PrefabObject['rotation'] = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];

/** A PLY is right-handed with Y down, so one mirrored axis makes a part both upright and left-handed. */
export function partObject(
  name: string,
  { center: [x, y, z], extent }: PartFrame,
  drawn: Omit<PrefabRenderer, 'lit'>,
  { isStock, lit }: Look,
): PrefabObject {
  const scale = extent / OBJECT_WIDTH;
  const object = { name, scale: [scale, -scale, scale] as Vec3, renderer: { ...drawn, lit } };
  return isStock ? { ...object, position: [x, z, y], rotation: Z_TO_Y } : { ...object, position: [x, -y, z] };
}
