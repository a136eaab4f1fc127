import type { UnityDocument } from '../../formats/unity-yaml/documents.ts';

/** The components that bear on an avatar's rank or upload, with the fields of each that are kept. */
export const KEPT_FIELDS = {
  descriptor: [],
  physBone: [
    'rootTransform',
    'ignoreTransforms',
    'ignoreOtherPhysBones',
    'endpointPosition',
    'multiChildType',
    'colliders',
  ],
  physBoneCollider: [],
  dynamicBone: ['m_Root', 'm_Exclusions', 'm_EndLength', 'm_EndOffset', 'm_Colliders'],
  dynamicBoneCollider: [],
  contact: ['localOnly'],
  constraint: ['TargetTransform', 'Sources', 'WorldUpTransform'],
  unityConstraint: ['m_Sources', 'm_WorldUpObject'],
  raycast: [],
  station: [],
  animator: [],
  light: [],
  camera: [],
  particleSystem: ['InitialModule.maxNumParticles', 'TrailModule.enabled', 'CollisionModule.enabled'],
  particleRenderer: ['m_Materials', 'm_RenderMode', 'm_Mesh', 'm_Mesh1', 'm_Mesh2', 'm_Mesh3'],
  trailRenderer: ['m_Materials'],
  lineRenderer: ['m_Materials'],
  cloth: ['m_Coefficients.Array.size'],
  physicsCollider: [],
  rigidbody: [],
  joint: [],
  audioSource: [],
  modularAvatar: [],
  vrcFury: [],
  avatarOptimizer: [],
} satisfies Record<string, string[]>;

export type ComponentType = keyof typeof KEPT_FIELDS;

const tableOf = (keys: Partial<Record<ComponentType, string>>): Map<string, ComponentType> =>
  new Map(Object.entries(keys).flatMap(([type, list]) => list.split(/\s+/).map((key) => [key, type as ComponentType])));

const BY_CLASS = tableOf({
  animator: '95',
  light: '108',
  camera: '20',
  particleSystem: '198',
  particleRenderer: '199',
  trailRenderer: '96',
  lineRenderer: '120',
  cloth: '183',
  physicsCollider: '64 65 135 136 143 146',
  rigidbody: '54',
  joint: '59 138 144 145 153',
  audioSource: '82',
  unityConstraint: '895512359 1183024399 1773428102 1818360608 1818360609 1818360610',
});

/** A script in a DLL has a hash of its class's full name as its fileID, so this holds for every release of the SDK. */
const BY_SCRIPT_ID = tableOf({
  descriptor: '542108242 -1122756102',
  physBone: '1661641543',
  physBoneCollider: '-1631200402',
  contact: '-1450912254 -802764141',
  constraint: '-926596935 -372946275 575728033 1116338486 1788371120 41250163',
  raycast: '1472509199',
  station: '120943834',
});

/** A script that comes as source is known by its GUID, of which these are the first digits. */
const BY_SCRIPT_GUID = tableOf({
  dynamicBone: 'f9ac8d30',
  dynamicBoneCollider: 'baedd976',
  modularAvatar: `97e46a47 7ef83cb0 6fd7cab7 42581d80 e362b3df ba18e6ea 49bb23f9 1fad1419 3b29d450 1bb12265 2df373bf
    229dd561 560fdafd 4e6bb6a9 1895bf16 a5bf908a 71a96d4e 8c8a67d5 04802bf9 7e949680 934543af 89c938d7 33dac8cf
    0e2d9f1d e113c015 0adf3357 b259b732 762726b8 a162bb8e 2db441f5 dc5f8bfa 09a660aa`,
  vrcFury: 'd9e94e50 8028d337 2d4cd252 703106f8 f70fb861 26089cfa',
  avatarOptimizer: `63d518a3 0556b75e e669ae62 acf2b2f9 1d42113e 9c47a247 2650884b d95379eb 885785ec 61169fc9 92c51c31
    9c28afa2 a9fd0617 b87714a0 71ba6c5e 9ce1c76e 8ad67726 7b270464`,
});

const SCRIPT_CLASS = 114;
const SCRIPT = /\n {2}m_Script: \{fileID: (-?\d+),\s+guid: (\w{8})/;
/** The reference to its script comes among a component's first lines. */
const SCRIPT_WITHIN = 1024;

/** Undefined for a component that has no bearing. It is told without parsing the document. */
export function componentTypeOf({ classId, body }: UnityDocument): ComponentType | undefined {
  if (classId !== SCRIPT_CLASS) return BY_CLASS.get(String(classId));
  const [, fileId, guid] = SCRIPT.exec(body.toString('latin1', 0, SCRIPT_WITHIN)) ?? [];
  const known = BY_SCRIPT_ID.get(fileId) ?? BY_SCRIPT_GUID.get(guid);
  return known ?? (body.includes('\n  ViewPosition:') ? 'descriptor' : undefined);
}
