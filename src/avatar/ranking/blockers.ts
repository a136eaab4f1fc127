import type { Diagnostic } from '../../core/errors.ts';
import type { Material } from '../../data/model/model.ts';
import type { ComponentType } from '../../unity/project/avatar-components.ts';
import { type Platform, type RankedFigures, rankOn, type StatisticName } from '../rank.ts';
import type { Census } from './census.ts';
import type { MeasuredTexture } from './texture-memory.ts';

/** All that can tell of an upload. A bare model has no census, and its files come from its `.meta`. */
export interface Evidence extends Pick<Census, 'unreadable' | 'calculatedNormals'> {
  census?: Census;
  materials: Material[];
  textures: MeasuredTexture[];
}

const MOST_NAMED = 5;
const MOST = { textureSide: 8192, chainTransforms: 256, contacts: 256, raycasts: 80 };
const UNCOMPRESSED_MEBIBYTES = { pc: 500, mobile: 40 };
const MOBILE_SHADER =
  /^VRChat\/Mobile\/(Standard Lite|Diffuse|Bumped Diffuse|Bumped Mapped Specular|Toon Lit|MatCap Lit|Particles\/(Additive|Multiply)|Toon Standard( \(Outline\))?)$/;
/** Past Poor in one of these, the SDK refuses a mobile avatar. */
const CAPPED_ON_MOBILE: StatisticName[] = [
  'physBones',
  'physBoneTransforms',
  'physBoneColliders',
  'physBoneCollisionChecks',
  'contacts',
  'constraints',
  'constraintDepth',
];
const NOT_ON_MOBILE: [ComponentType, string][] = [
  ['light', 'lights'],
  ['camera', 'cameras'],
  ['cloth', 'cloth'],
  ['physicsCollider', 'physics colliders'],
  ['rigidbody', 'rigidbodies'],
  ['joint', 'joints'],
  ['audioSource', 'audio sources'],
];

export function named(all: string[]): string {
  const names = [...new Set(all)];
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  return `${names
    .slice(0, MOST_NAMED)
    .map((name) => `"${name}"`)
    .join(', ')}${more}`;
}

const where = (names: string[], code: string, message: (list: string) => string): Diagnostic[] =>
  names.length > 0 ? [{ code, message: message(named(names)) }] : [];

const when = (holds: boolean, code: string, message: string): Diagnostic[] => (holds ? [{ code, message }] : []);

function ofFiles({ unreadable, calculatedNormals, textures }: Evidence, platform: Platform): Diagnostic[] {
  const namesOf = (fits: (texture: MeasuredTexture) => boolean): string[] =>
    textures.filter(fits).map(({ name }) => name);
  const mebibytes = textures.reduce((sum, texture) => sum + texture[platform].bytes, 0) / 2 ** 20;
  const most = UNCOMPRESSED_MEBIBYTES[platform];
  return [
    ...where(
      unreadable,
      'mesh-read-write',
      (list) => `Read/Write is off for ${list}. Turn it on in the import settings.`,
    ),
    ...where(
      calculatedNormals,
      'blend-shape-normals',
      (list) =>
        `Blend shape normals are calculated for ${list}. Turn on Legacy Blend Shape Normals in the import settings.`,
    ),
    ...where(
      namesOf(({ unstreamed }) => unstreamed),
      'mip-streaming',
      (list) => `Mip Streaming is off for ${list}. Turn it on in the import settings.`,
    ),
    ...where(
      namesOf((texture) => texture[platform].longestSide > MOST.textureSide),
      'texture-size',
      (list) => `Over 8192 pixels a side: ${list}. Lower Max Size in the import settings.`,
    ),
    ...when(
      mebibytes > most,
      'avatar-size',
      `Its textures alone take ${Math.ceil(mebibytes)} MB, and a whole avatar may take ${most} MB uncompressed. Lower their Max Size.`,
    ),
  ];
}

function ofComponents({ owners, chains }: Census): Diagnostic[] {
  const long = chains.filter(({ transforms }) => transforms > MOST.chainTransforms).map(({ name }) => name);
  const tooMany = (type: ComponentType, what: 'contacts' | 'raycasts'): Diagnostic[] =>
    when(
      owners(type).length > MOST[what],
      `too-many-${what}`,
      `It has ${owners(type).length} ${what}, and VRChat allows ${MOST[what]}. Remove some.`,
    );
  return [
    ...when(
      owners('descriptor').length === 0,
      'no-descriptor',
      'It has no VRC Avatar Descriptor. Add one to its root.',
    ),
    ...where(
      [...owners('dynamicBone'), ...owners('dynamicBoneCollider')],
      'dynamic-bones',
      (list) => `Dynamic Bones are on ${list}. Let the SDK convert them to PhysBones.`,
    ),
    ...where(long, 'phys-bone-size', (list) => `One PhysBone moves over 256 transforms, on ${list}. Split it.`),
    ...tooMany('contact', 'contacts'),
    ...tooMany('raycast', 'raycasts'),
  ];
}

function ofMobile({ owners, figures, unresolved }: Census, materials: Material[]): Diagnostic[] {
  // A model's own material gets the Standard shader. It also stands in for one that is missing, which tells nothing.
  const refused = materials.filter(({ shader }) =>
    shader ? !MOBILE_SHADER.test(shader.name ?? '') : unresolved === 0,
  );
  const shaders = refused.flatMap(({ shader }) => (shader ? (shader.name ?? []) : 'Standard'));
  const whichShaders = shaders.length > 0 ? ` (${[...new Set(shaders)].slice(0, MOST_NAMED).join(', ')})` : '';
  const capped = rankOn(
    'mobile',
    Object.fromEntries(CAPPED_ON_MOBILE.map((name) => [name, figures[name]])) as RankedFigures,
  );
  return [
    ...where(
      refused.map(({ name }) => name),
      'mobile-shader',
      (list) => `Quest does not allow the shader${whichShaders} of ${list}. Use one under VRChat/Mobile.`,
    ),
    ...where(
      owners('unityConstraint'),
      'unity-constraints',
      (list) => `Quest does not allow Unity's constraints, on ${list}. Let the SDK convert them.`,
    ),
    ...NOT_ON_MOBILE.flatMap(([type, what]) =>
      where(owners(type), 'mobile-component', (list) => `Quest does not allow ${what}, on ${list}. Remove them.`),
    ),
    ...(capped.rank === 'Very Poor' ? capped.limits : []).map(({ label, value, needs }) => ({
      code: 'mobile-limit',
      message: `${label}: ${value}, and Quest allows ${needs}. Remove some.`,
    })),
  ];
}

/** What the SDK's control panel would refuse, of all that the files can tell. */
export function blockersOn(platform: Platform, evidence: Evidence): Diagnostic[] {
  const { census, materials } = evidence;
  return [
    ...(census && platform === 'mobile' ? ofMobile(census, materials) : []),
    ...ofFiles(evidence, platform),
    ...(census ? ofComponents(census) : []),
  ];
}
