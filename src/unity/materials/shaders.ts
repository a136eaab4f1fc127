import { type AssetLink, isBuiltIn, type UnityProject } from '../project/project.ts';
import { knownShaderName } from './known-shaders.ts';

export type Coverage = 'opaque' | 'mask' | 'blend' | 'add' | 'multiply' | 'invisible';

/** What a shader fixes. A material keeps the values of every shader that it ever had, so they alone mislead. */
export interface ShaderTraits {
  /** Absent where the shader is neither in the project nor known to us. */
  name?: string;
  /** The properties that it has; absent where that is not known. */
  properties?: Set<string>;
  /** Absent where the material's values decide. */
  coverage?: Coverage;
  /** The property that holds its destination blend factor. */
  destinationBlend?: string;
  /** `Off`, `Front`, or a property in brackets. It hides back faces by default. */
  cull?: string;
  isBuiltIn?: boolean;
  unlit?: boolean;
  /** Nothing is known of it, or only its name. */
  unknown?: boolean;
}

const TEXTURE_ONLY = new Set(['_MainTex', '_Cutoff']);
const PARTICLE = new Set(['_MainTex', '_TintColor']);

/** By fileID. The rest have `_Color` and `_MainTex`, and are opaque or follow `_Mode`. */
const BUILT_IN: [fileIds: number[], traits: ShaderTraits][] = [
  [[1, 2, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 20, 21, 22, 23, 24, 25, 40, 41, 42, 43, 44], { coverage: 'opaque' }],
  [[45], { name: 'Standard (Specular setup)' }],
  [[46], { name: 'Standard' }],
  [[30, 31, 32, 33, 34, 35, 36], { coverage: 'blend' }],
  [[50, 51, 52, 53, 54, 10512, 10601, 10606], { coverage: 'mask' }],
  [[103, 104, 108], { coverage: 'opaque', unlit: true, cull: 'Off', properties: TEXTURE_ONLY }],
  [[200, 201, 202], { coverage: 'add', unlit: true, cull: 'Off', properties: PARTICLE }],
  [[205, 206], { coverage: 'multiply', unlit: true, cull: 'Off', properties: PARTICLE }],
  [[203, 207, 208], { coverage: 'blend', unlit: true, cull: 'Off', properties: PARTICLE }],
  [[210], { cull: '[_Cull]' }],
  [[211], { unlit: true, cull: '[_Cull]' }],
  [[10701, 10703, 10704, 10705, 10706, 10707, 10708], { coverage: 'opaque', properties: TEXTURE_ONLY }],
  [[10720], { coverage: 'add', unlit: true, cull: 'Off', properties: TEXTURE_ONLY }],
  [[10721], { coverage: 'blend', unlit: true, cull: 'Off', properties: TEXTURE_ONLY }],
  [[10723], { coverage: 'multiply', unlit: true, cull: 'Off', properties: TEXTURE_ONLY }],
  [[10750], { coverage: 'blend', unlit: true, properties: TEXTURE_ONLY }],
  [[10751], { coverage: 'mask', unlit: true, properties: TEXTURE_ONLY }],
  [[10752], { coverage: 'opaque', unlit: true, properties: TEXTURE_ONLY }],
  [[10755], { coverage: 'opaque', unlit: true, properties: new Set(['_Color']) }],
  [[10101, 10753, 10760, 10770], { coverage: 'blend', unlit: true, cull: 'Off' }],
];

const COMMENT = /\/\/.*|\/\*[\s\S]*?(\*\/|$)/g;
const PROGRAM = /\b(?:CG|HLSL|GLSL)(?:PROGRAM|INCLUDE)\b[\s\S]*?(\bEND(?:CG|HLSL|GLSL)\b|$)/g;
const DRAWS_NOTHING = /\bColorMask[ \t]+0|"LightMode"\s*=\s*"(ForwardAdd|ShadowCaster|Meta|Depth)/i;

/** `state` is what ShaderLab sets for the main pass. */
function coverageOf(state: string, source: string): Coverage | undefined {
  const [, from, onto] = /\bBlend[ \t]+([\w[\]]+)[ \t]*([\w[\]]*)/i.exec(state) ?? [];
  // It paints what lies behind it, as glass does.
  if (/\bGrabPass\b/.test(state)) return 'blend';
  // With blending that is borrowed or left to the material, only these exact names tell.
  if (onto?.startsWith('[') || /\bUsePass\b/.test(state)) {
    return /"Queue"\s*=\s*"AlphaTest"|"Transparent\/Cutout/i.test(state) ? 'mask' : undefined;
  }
  if (/^(One|OneMinusSrcColor)$/i.test(onto)) return 'add';
  if (/^SrcColor$/i.test(onto) || /^DstColor$/i.test(from)) return 'multiply';
  if (/^OneMinusSrcAlpha$/i.test(onto) || /#pragma surface .{0,200}\balpha\b/.test(source)) return 'blend';
  const clips =
    /\balphatest:|\bclip\s*\([\w. ]+-\s*_Cutoff/.test(source) &&
    !/shader_feature|multi_compile.{0,80}ALPHA/.test(source);
  if (clips || /"(AlphaTest|TransparentCutout)/i.test(state)) return 'mask';
  return /"Queue"\s*=\s*"(Transparent|Overlay)/i.test(state) ? 'blend' : 'opaque';
}

/** Reads ShaderLab's declarations, and next to none of the program. */
function traitsOfSource(text: string): ShaderTraits {
  const source = text.replace(COMMENT, '');
  const [header, subShader = ''] = source.replace(PROGRAM, '').split(/\bSubShader\s*\{/i);
  const [declarations, category = ''] = header.split(/\bCategory\s*\{/i);
  const [shared, ...passes] = subShader.split(/\bPass\s*\{/i);
  const drawn = passes.filter((pass) => !DRAWS_NOTHING.test(pass));
  const drawsElsewhere = /\bUsePass\b/.test(subShader) || source.includes('#pragma surface');
  // An outline's pass often comes first.
  const main = drawn.find((pass) => !/\bCull[ \t]+Front/i.test(pass)) ?? (drawsElsewhere ? undefined : drawn[0]);
  const state = `${main ?? ''}\n${shared}\n${category}`;
  const isInvisible = DRAWS_NOTHING.test(shared) || (passes.length > 0 && main === undefined && !drawsElsewhere);
  return {
    name: /\bShader\s+"([^"]*)"/.exec(header)?.[1],
    properties: new Set([...declarations.matchAll(/\b(\w+)[ \t]*\([ \t]*"/g)].map(([, name]) => name)),
    coverage: isInvisible ? 'invisible' : coverageOf(state, source),
    destinationBlend: /\bBlend[ \t]+\[\w+\][ \t]*\[(\w+)\]/i.exec(state)?.[1],
    cull: /\bCull[ \t]+(Off|Front|\[\w+\])/i.exec(state)?.[1],
  };
}

/** A shader that is missing is no fault: only the material's own values are then used. */
export function shaderTraits(link: AssetLink, project: UnityProject): ShaderTraits {
  if (isBuiltIn(link)) {
    return { isBuiltIn: true, ...BUILT_IN.find(([fileIds]) => fileIds.includes(Number(link.fileId)))?.[1] };
  }
  const name = knownShaderName(link.guid);
  const path = !name && link.guid && project.pathOf(link.guid);
  if (!path || !/\.shader$/i.test(path) || project.context.typeOf(path) !== 'file') return { name, unknown: true };
  return traitsOfSource(project.context.read(path).toString());
}
