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

/** A PLY is right-handed with Y down, so one mirrored axis makes a part both upright and left-handed. */
export function partObject(name: string, { center, extent }: PartFrame, renderer: PrefabRenderer): PrefabObject {
  const scale = extent / OBJECT_WIDTH;
  return { name, position: [center[0], -center[1], center[2]], scale: [scale, -scale, scale], renderer };
}
