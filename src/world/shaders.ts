import { type AssetLink, isBuiltIn, type UnityProject } from './project.ts';

export type Coverage = 'opaque' | 'mask' | 'blend' | 'glow' | 'invisible';

/** What a shader fixes. A material keeps the values of every shader that it ever had, so they alone mislead. */
export interface ShaderTraits {
  /** The properties that it has; absent where that is not known. */
  properties?: Set<string>;
  /** Absent where the material's values decide. */
  coverage?: Coverage;
  /** The properties that hold its destination blend factor and its cull mode. */
  destinationBlend?: string;
  cull?: string;
  unlit?: boolean;
  /** Its source is not at hand. */
  unknown?: boolean;
}

const TEXTURE_ONLY = new Set(['_MainTex', '_Cutoff']);
const PARTICLE = new Set(['_MainTex', '_TintColor']);

/** By fileID. The rest have `_Color` and `_MainTex`, and are opaque or follow `_Mode`. */
const BUILT_IN: [fileIds: number[], traits: ShaderTraits][] = [
  [[1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 20, 21, 22, 23, 24, 25, 40, 41, 42, 43, 44], { coverage: 'opaque' }],
  [[30, 31, 32, 33, 34, 35, 36], { coverage: 'blend' }],
  [[50, 51, 52, 53, 54, 10512], { coverage: 'mask' }],
  [[103, 104, 108], { coverage: 'opaque', unlit: true, properties: TEXTURE_ONLY }],
  [[200, 201, 202, 205, 206], { coverage: 'glow', unlit: true, properties: PARTICLE }],
  [[203, 207, 208], { coverage: 'blend', unlit: true, properties: PARTICLE }],
  [[211], { unlit: true }],
  [[10701, 10703, 10704, 10705, 10706, 10707, 10708], { coverage: 'opaque', properties: TEXTURE_ONLY }],
  [[10720, 10723], { coverage: 'glow', unlit: true, properties: TEXTURE_ONLY }],
  [[10721, 10750], { coverage: 'blend', unlit: true, properties: TEXTURE_ONLY }],
  [[10751], { coverage: 'mask', unlit: true, properties: TEXTURE_ONLY }],
  [[10752], { coverage: 'opaque', unlit: true, properties: TEXTURE_ONLY }],
  [[10755], { coverage: 'opaque', unlit: true, properties: new Set(['_Color']) }],
  [[10101, 10753, 10760, 10770], { coverage: 'blend', unlit: true }],
];

/** Shaders of the VRChat SDK, which few repositories hold: Mobile/Diffuse, Toon Lit and Standard Lite. */
const SDK: Record<string, ShaderTraits | undefined> = {
  '2dcd9e0568e0a6f45b92c60ba2eb16a0': { coverage: 'opaque', properties: TEXTURE_ONLY },
  '0b7113dea2069fc4e8943843eff19f70': { coverage: 'opaque' },
  affc81f3d164d734d8f13053effb1c5c: { coverage: 'opaque', properties: TEXTURE_ONLY },
};

function coverageOf(firstPass: string, source: string): Coverage | undefined {
  if (/^[ \t]*ColorMask[ \t]+0/im.test(firstPass) && (source.match(/\bPass\s*\{|#pragma surface/g) ?? []).length < 2) {
    return 'invisible';
  }
  const [, from, onto] = /^[ \t]*Blend[ \t]+([\w[\]]+)[ \t]*([\w[\]]+)/im.exec(firstPass) ?? [];
  if (onto?.startsWith('[')) return /"Queue"\s*=\s*"AlphaTest"/i.test(firstPass) ? 'mask' : undefined;
  if (/^(One|SrcColor|OneMinusSrcColor)$/i.test(onto) || /^DstColor$/i.test(from)) return 'glow';
  if (/^OneMinusSrcAlpha$/i.test(onto) || /#pragma surface .*\balpha\b/.test(source)) return 'blend';
  if (/"(AlphaTest|TransparentCutout)|\balphatest:/i.test(firstPass)) return 'mask';
  if (/"Queue"\s*=\s*"(Transparent|Overlay)/i.test(firstPass)) return 'blend';
  // A shader that borrows its passes keeps its blending elsewhere.
  return /\bUsePass\b/.test(firstPass) ? undefined : 'opaque';
}

/** Reads ShaderLab's declarations, and none of the program. */
function traitsOfSource(text: string): ShaderTraits {
  const source = text.replace(/\/\/.*|\/\*[\s\S]*?(\*\/|$)/g, '');
  const bodyStart = Math.max(0, source.search(/\b(SubShader|Category)\s*\{/i));
  const declarations = source.slice(0, bodyStart).matchAll(/\b(\w+)[ \t]*\([ \t]*"/g);
  const body = source.slice(bodyStart);
  const firstPass = body.split(/\bEND(?:CG|HLSL)\b/, 1)[0];
  return {
    properties: new Set([...declarations].map(([, name]) => name)),
    coverage: coverageOf(firstPass, body),
    destinationBlend: /^[ \t]*Blend[ \t]+\[\w+\][ \t]*\[(\w+)\]/im.exec(firstPass)?.[1],
    cull: /\bCull[ \t]+(Off|Front|\[\w+\])/i.exec(firstPass)?.[1],
  };
}

/** A shader that is missing is no fault: only the material's own values are then used. */
export function shaderTraits(link: AssetLink, project: UnityProject): ShaderTraits {
  if (isBuiltIn(link)) return BUILT_IN.find(([fileIds]) => fileIds.includes(Number(link.fileId)))?.[1] ?? {};
  const path = link.guid && project.pathOf(link.guid);
  if (!path || !/\.shader$/i.test(path) || project.context.typeOf(path) !== 'file')
    return SDK[link.guid] ?? { unknown: true };
  return traitsOfSource(project.context.read(path).toString());
}
