import { basename } from 'node:path';
import { sum } from '../../core/numbers.ts';
import type { Material } from '../../data/model/model.ts';
import type { MeshAsset } from '../../unity/project/assets.ts';
import type { ComponentType } from '../../unity/project/avatar-components.ts';
import type { UnityAvatar } from '../../unity/project/load-avatar.ts';
import { BOUNDS_FIELDS } from '../../unity/project/overrides.ts';
import type { RankedFigures } from '../rank.ts';
import { constraintDepth } from './constraints.ts';
import { countParticles } from './particles.ts';
import { type Chain, chainsOf } from './phys-bones.ts';
import { Rig } from './rig.ts';

/** The box that a skinned renderer declares, which VRChat ranks in place of its mesh. */
export interface DeclaredBox {
  /** The node in whose space it is. */
  frame: number;
  /** The centre and the half sizes in Unity's axes. One that is not saved is the mesh's own. */
  numbers: (number | undefined)[];
}

/** What a prefab tells of an avatar's rank and upload, beyond its model. */
export interface Census {
  figures: RankedFigures;
  /** Those of particles, trails and lines. */
  otherSlots: number;
  /** Those, and what renderers list beyond their meshes' slots. */
  otherMaterials: Material[];
  /** The nodes that draw a coarser level of detail, whose triangles do not count. */
  coarser: Set<number>;
  /** By the node that draws. */
  boxes: Map<number, DeclaredBox>;
  chains: Chain[];
  /** The names of the objects that have each type of component. */
  owners(type: ComponentType): string[];
  /** The files of the meshes whose import settings VRChat refuses. */
  unreadable: string[];
  calculatedNormals: string[];
  /** How many of its prefabs, meshes, materials and textures are missing or unreadable. */
  unresolved: number;
}

const filesOf = (meshes: MeshAsset[]): string[] => [
  ...new Set(meshes.map(({ origin, mesh }) => (origin ? basename(origin.imported.path) : mesh.name))),
];

function countComponents(rig: Rig, chains: Chain[], { renderers }: UnityAvatar): RankedFigures {
  const count = (...types: ComponentType[]): number => rig.all(...types).length;
  const stations = new Set(rig.all('station').map(({ owner }) => owner));
  const apartFromSeats = (type: ComponentType): number =>
    rig.all(type).filter(({ owner }) => !stations.has(owner)).length;
  const drawing = rig.members.map((index) => rig.objects[index]).filter(({ renderer }) => renderer);
  const skinned = drawing.filter(({ renderer }) => renderer === 'skinned');
  const vertices = new Map(renderers.map(({ object, asset }) => [object, asset.mesh.positions.length / 3]));
  return {
    skinnedMeshes: skinned.length,
    basicMeshes: drawing.length - skinned.length,
    bones: new Set(skinned.flatMap(({ bones }) => bones.filter((bone) => rig.has(bone)))).size,
    physBones: chains.length,
    physBoneTransforms: sum(chains.map(({ transforms }) => transforms)),
    physBoneColliders: count('physBoneCollider', 'dynamicBoneCollider'),
    physBoneCollisionChecks: sum(chains.map(({ collisionChecks }) => collisionChecks)),
    contacts: rig.all('contact').filter((contact) => contact.number('localOnly') === 0).length,
    constraints: count('constraint', 'unityConstraint'),
    constraintDepth: constraintDepth(rig),
    // The root always gets one.
    animators: 1 + rig.all('animator').filter(({ owner }) => rig.objects[owner].parent >= 0).length,
    lights: count('light'),
    trailRenderers: count('trailRenderer'),
    lineRenderers: count('lineRenderer'),
    raycasts: count('raycast'),
    cloths: count('cloth'),
    // A cloth has a coefficient for each vertex, once those that share a position are merged.
    clothVertices: sum(
      rig
        .all('cloth')
        .map((cloth) => cloth.number('m_Coefficients.Array.size') || (vertices.get(rig.objects[cloth.owner]) ?? 0)),
    ),
    physicsColliders: apartFromSeats('physicsCollider'),
    rigidbodies: apartFromSeats('rigidbody'),
    audioSources: count('audioSource'),
  };
}

async function otherMaterialsOf(rig: Rig, { assets, renderers }: UnityAvatar): Promise<Material[]> {
  const uses = [
    ...rig.all('particleRenderer', 'trailRenderer', 'lineRenderer').map((renderer) => ({
      user: rig.objects[renderer.owner].name,
      links: renderer.elements('m_Materials').map((path) => renderer.link(path)),
    })),
    ...renderers.map(({ object, asset }) => ({
      user: object.name,
      links: object.materials.slice(asset.mesh.submeshes.length),
    })),
  ];
  const materials = new Set<Material | null>();
  for (const { user, links } of uses)
    for (const link of links) if (link) materials.add(await assets.material(link, user));
  return [...materials].filter((material) => material !== null);
}

function declaredBoxes({ renderers, nodeOf }: UnityAvatar): Map<number, DeclaredBox> {
  const boxes = new Map<number, DeclaredBox>();
  for (const {
    object: { savedBounds, rootBone },
    node,
    ownNode,
  } of renderers) {
    const frame = nodeOf[rootBone] >= 0 ? nodeOf[rootBone] : ownNode;
    if (savedBounds) boxes.set(node, { frame, numbers: BOUNDS_FIELDS.map((field) => savedBounds[field]) });
  }
  return boxes;
}

export async function takeCensus(avatar: UnityAvatar): Promise<Census> {
  const { objects, root, assets, renderers } = avatar;
  const rig = new Rig(objects, root);
  const chains = chainsOf(rig);
  const particles = await countParticles(rig, assets);
  const meshes = [...renderers.map(({ asset }) => asset), ...particles.meshes];
  const unreadable = meshes.filter(
    ({ origin, unreadable }) => unreadable || origin?.imported.settings.isReadable === false,
  );
  const shaped = meshes.filter(
    ({ origin, mesh }) => mesh.blendShapes.length > 0 && origin?.imported.settings.calculatesShapeNormals,
  );
  return {
    figures: { ...countComponents(rig, chains, avatar), ...particles.figures, unreadableMeshes: unreadable.length },
    otherSlots: particles.materialSlots + rig.all('trailRenderer', 'lineRenderer').length,
    otherMaterials: await otherMaterialsOf(rig, avatar),
    coarser: new Set(renderers.filter(({ object }) => object.lowerDetail).map(({ node }) => node)),
    boxes: declaredBoxes(avatar),
    chains,
    owners: (type) => rig.all(type).map(({ owner }) => objects[owner].name),
    unreadable: filesOf(unreadable),
    calculatedNormals: filesOf(shaped),
    unresolved: assets.project.unresolved,
  };
}
