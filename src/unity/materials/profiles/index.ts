import { mtoon0Look } from '../../../data/model/mtoon.ts';
import type { Look } from '../../../data/model/shader-values.ts';
import type { SavedValues } from '../values.ts';
import { fakeShadowLook } from './common.ts';
import { lilToonLook } from './liltoon.ts';
import { otherLook } from './other.ts';
import { poiyomiLook } from './poiyomi.ts';
import { standardLook } from './standard.ts';
import { mtoon1Look, uniUnlitLook } from './univrm.ts';
import { utsLook } from './uts.ts';
import { simpleMobileLook, toonStandardLook } from './vrchat-mobile.ts';

export interface Profile {
  /** Matches the shader's name. */
  name: RegExp;
  /** Where the name is not known: properties that mark its materials, of which one is enough. */
  marks?: string[];
  look(values: SavedValues): Look;
  /** Its texture slots, where its source is not at hand. By default, they are those that `look` reads. */
  slots?: RegExp;
}

const ANY = /./;

/** The first that matches is used. */
const PROFILES: Profile[] = [
  { name: /(lilToon|Poiyomi).*Fake ?Shadow/i, look: fakeShadowLook },
  { name: /Poiyomi/i, marks: ['shader_master_label'], look: poiyomiLook, slots: ANY },
  {
    name: /lilToon/,
    marks: ['_lilToonVersion', '_MainTexHSVG'],
    look: lilToonLook,
    slots:
      /^_(Main|Bump|Shadow|Rim|Smoothness|MetallicGloss|Reflection|MatCap|Emission|Outline|Fur|AlphaMask|TriMask|Anisotropy|Backlight|Glitter|Parallax|AudioLink|Dissolve|Dither)/,
  },
  { name: /^VRM10\/.*MToon/, marks: ['_ShadingToonyFactor'], look: mtoon1Look },
  { name: /^VRM\/MToon/, marks: ['_MToonVersion'], look: mtoon0Look },
  { name: /^UniGLTF\/UniUnlit/, look: uniUnlitLook },
  {
    name: /^(UnityChanToonShader\/|Toon( ?\(.*\))?$)/,
    marks: ['_utsVersion', '_Is_LightColor_1st_Shade'],
    look: utsLook,
    slots: ANY,
  },
  { name: /^VRChat\/Mobile\/Toon Standard/, look: toonStandardLook, slots: ANY },
  {
    name: /^(Standard( \(Specular setup\))?|VRChat\/Mobile\/Standard Lite|Universal Render Pipeline\/Lit)$/,
    marks: ['_WorkflowMode'],
    look: standardLook,
    slots:
      /^_(MainTex|BaseMap|(Bump|Emission|Occlusion|MetallicGloss|SpecGloss|Parallax|DetailAlbedo|DetailNormal)Map|DetailMask)$/,
  },
  { name: /^VRChat\/Mobile\/(Toon Lit|MatCap|Diffuse|Bumped|Lightmapped|Particles)/, look: simpleMobileLook },
];

const OTHER: Profile = { name: ANY, look: otherLook, slots: ANY };

export function profileOf(values: SavedValues): Profile {
  // A locked material's own shader is generated, and seldom shipped.
  const name = values.shader.name ?? (values.shader.unknown ? values.tag('OriginalShader') : '');
  const isMarked = ({ marks = [] }: Profile): boolean =>
    !values.shader.isBuiltIn && marks.some((mark) => values.has(mark));
  return PROFILES.find((profile) => profile.name.test(name)) ?? PROFILES.find(isMarked) ?? OTHER;
}
