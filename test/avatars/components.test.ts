import { suite } from 'uvu';
import * as assert from 'uvu/assert';
import { link, local, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { nestedId } from '../../src/unity/project/read-hierarchy.ts';
import { fbx, idOf, importer, MODEL_ROOT } from '../worlds/support.ts';
import { AvatarWriter, codesOf, list, pick, rankPrefab } from './prefabs.ts';
import { rounded } from './support.ts';

const test = suite('components');

async function assertCounts(expected, write) {
  const stats = await rankPrefab((prefab, project) => write(prefab, prefab.avatar(), project));
  assert.equal(pick(stats, expected), expected);
  return stats;
}

test('33 PhysBones are Very Poor, switched off or not, and editor-only ones do not count', async () => {
  const { rank, blockers } = await assertCounts(
    { physBones: 33, physBoneTransforms: 33 },
    (prefab, { transform: parent }) => {
      for (let index = 0; index < 33; index++)
        prefab.script(prefab.object('Bone', { parent, active: false }), 'physBone');
      prefab.script(prefab.object('Guide', { parent, tag: 'EditorOnly' }), 'physBone');
    },
  );
  assert.equal([rank.pc, rank.mobile, rank.pcLimitedBy], ['Very Poor', 'Very Poor', ['physBones']]);
  assert.equal([blockers.pc, codesOf(blockers.mobile).includes('mobile-limit')], [[], true]);
});

test('a PhysBone counts what it moves, and each stretch of that against each of its colliders', async () => {
  // A root that forks into chains of three and two.
  const cases = [
    [() => [], 6, 3],
    [() => ['multiChildType: 1'], 6, 4],
    [() => ['endpointPosition: {x: 0, y: 0.1, z: 0}'], 6, 5],
    [(long) => [`ignoreTransforms: ${list([long[1].transform])}`], 4, 1],
    [(long) => [`rootTransform: ${local(long[0].transform)}`], 3, 2],
  ];
  for (const [fields, physBoneTransforms, stretches] of cases) {
    await assertCounts(
      { physBoneTransforms, physBoneColliders: 3, physBoneCollisionChecks: stretches * 2 },
      (prefab, root) => {
        const [fork] = prefab.chain(root, 1);
        const [long] = [3, 2].map((length) => prefab.chain(fork, length));
        const [first, second] = [0, 1, 2].map(() => prefab.script(root, 'collider'));
        prefab.script(fork, 'physBone', `colliders: ${list([first, second, first, '0'])}`, ...fields(long));
      },
    );
  }
});

test('a PhysBone leaves out the chain of another, unless it is told not to', async () => {
  for (const [ignores, physBoneTransforms] of [
    [1, 4],
    [0, 6],
  ]) {
    await assertCounts({ physBoneTransforms }, (prefab, root) => {
      const chain = prefab.chain(root, 4);
      for (const owner of [chain[0], chain[2]]) prefab.script(owner, 'physBone', `ignoreOtherPhysBones: ${ignores}`);
    });
  }
});

test('Dynamic Bones count as PhysBones, and stop an upload', async () => {
  const { blockers } = await assertCounts({ physBones: 1, physBoneTransforms: 3 }, (prefab, root) => {
    prefab.script(root, 'dynamicBone', `m_Root: ${local(prefab.chain(root, 3)[0].transform)}`);
  });
  assert.equal(codesOf(blockers.pc), ['dynamic-bones']);
});

test('overrides and removals reach components through nested prefabs', async () => {
  const expected = {
    physBones: 2,
    physBoneTransforms: 5,
    physBoneCollisionChecks: 2,
    lights: 1,
    particles: 57,
    contacts: 1,
  };
  await assertCounts(expected, (prefab, root, project) => {
    const tail = new AvatarWriter();
    const top = tail.object('Tail');
    const chain = tail.chain(top, 2);
    const bone = tail.script(top, 'physBone', 'colliders: []', 'ignoreTransforms: []');
    const light = tail.component(top, 108);
    const contact = tail.script(top, 'receiver', 'localOnly: 0');
    const sparks = tail.component(top, 198, 'InitialModule: {maxNumParticles: 7}');
    const outfit = new AvatarWriter();
    const inner = outfit.instance(project.add('Tail.prefab', String(tail)), top.transform);
    const guid = project.add('Outfit.prefab', String(outfit));
    const idOfInner = (fileId) => nestedId(fileId, inner);

    const place = (options) => prefab.instance(guid, idOfInner(top.transform), { parent: root.transform, ...options });
    place({
      overrides: [
        [idOfInner(bone), 'colliders.Array.size', 1],
        [idOfInner(bone), 'colliders.Array.data[0]', local(prefab.script(root, 'collider'))],
        [idOfInner(sparks), 'InitialModule.maxNumParticles', 50],
        [idOfInner(contact), 'localOnly', 1],
      ],
    });
    place({
      more: `m_RemovedComponents: [${link(guid, idOfInner(light))}]\n    m_RemovedGameObjects: [${link(guid, idOfInner(chain[1].object))}]`,
    });
  });
});

test('constraints wait for their sources and their parents, and a cycle ends', async () => {
  const follows = (source) => `Sources: {source0: {SourceTransform: ${local(source.transform)}}, totalLength: 1}`;
  const { blockers } = await assertCounts({ constraints: 6, constraintDepth: 3 }, (prefab, root) => {
    const [first, second, alone, one, other] = [0, 1, 2, 3, 4].map(() => prefab.chain(root, 1)[0]);
    prefab.script(prefab.chain(second, 2)[1], 'constraint', follows(root));
    prefab.component(second, 1773428102, `m_Sources: [{sourceTransform: ${local(first.transform)}}]`);
    prefab.script(root, 'constraint', `TargetTransform: ${local(first.transform)}`, follows(root));
    prefab.script(alone, 'constraint', follows(root));
    prefab.script(one, 'constraint', follows(other));
    prefab.script(other, 'constraint', follows(one));
  });
  assert.equal([blockers.pc, codesOf(blockers.mobile).includes('unity-constraints')], [[], true]);
});

test('particles, trails and lines take material slots, and mesh particles their triangles', async () => {
  const expected = {
    particleSystems: 2,
    particles: 30,
    meshParticleTriangles: 240,
    particleTrails: true,
    particleCollision: true,
    trailRenderers: 1,
    lineRenderers: 1,
    materialSlots: 6,
  };
  await assertCounts(expected, (prefab, root) => {
    const [first, second, empty] = prefab.chain(root, 3);
    prefab.component(first, 198, 'InitialModule: {maxNumParticles: 10}', 'TrailModule: {enabled: 1}');
    prefab.component(first, 199, 'm_RenderMode: 0', `m_Mesh: ${shape('sphere')}`);
    prefab.component(second, 198, 'InitialModule: {maxNumParticles: 20}', 'CollisionModule: {enabled: 1}');
    prefab.component(second, 199, 'm_RenderMode: 4', `m_Mesh: ${shape('quad')}`, `m_Mesh1: ${shape('cube')}`);
    prefab.component(empty, 198, 'InitialModule: {maxNumParticles: 0}');
    for (const classId of [96, 120]) prefab.component(empty, classId);
  });
});

test('what Quest removes counts on PC alone, and stops an upload to Quest', async () => {
  const expected = {
    lights: 1,
    cloths: 1,
    clothVertices: 3,
    physicsColliders: 2,
    rigidbodies: 1,
    audioSources: 1,
    raycasts: 1,
    contacts: 2,
  };
  const { rank, blockers } = await assertCounts(expected, (prefab, root) => {
    for (const classId of [108, 65, 135, 54, 82]) prefab.component(root, classId);
    prefab.component(root, 183, 'm_Coefficients: [{maxDistance: 0}, {maxDistance: 1}, {maxDistance: 1}]');
    for (const name of ['raycast', 'sender', 'receiver']) prefab.script(root, name);
    const [seat] = prefab.chain(root, 1);
    prefab.script(seat, 'station');
    prefab.component(seat, 65);
  });
  assert.equal([rank.pc, rank.mobile, blockers.pc], ['Poor', 'Excellent', []]);
  assert.is(codesOf(blockers.mobile).filter((code) => code === 'mobile-component').length, 5);
});

test('a rigged model brings an Animator, unless its instance removes it', async () => {
  await assertCounts({ animators: 2 }, (prefab, root, project) => {
    const model = fbx([{ name: 'A' }, { name: 'B' }]);
    const [rigged, plain] = [1, 0].map((setup) =>
      project.add(`${setup}.fbx`, model, importer({}, `  animationType: 2\n  avatarSetup: ${setup}\n`)),
    );
    const parent = root.transform;
    for (const guid of [rigged, plain]) prefab.instance(guid, MODEL_ROOT, { parent });
    prefab.instance(rigged, MODEL_ROOT, {
      parent,
      more: `m_RemovedComponents: [${link(rigged, idOf('', 'Animator'))}]`,
    });
    prefab.component(root, 95);
  });
});

test('a mesh without Read/Write is Very Poor, and stops every upload', async () => {
  const { rank, blockers } = await rankPrefab((prefab, project) => {
    const guid = project.add('Hat.fbx', fbx([{ name: 'Hat' }]), importer({}, '  animations:\n    isReadable: 0\n'));
    prefab.instance(guid, MODEL_ROOT, { parent: prefab.avatar().transform });
  });
  assert.equal(
    [rank.pc, rank.pcLimitedBy, codesOf(blockers.pc)],
    ['Very Poor', ['unreadableMeshes'], ['mesh-read-write']],
  );
  assert.match(blockers.mobile.at(-1).message, 'Hat.fbx');
});

test("Quest takes VRChat's mobile shaders and no others", async () => {
  const blockersWith = async (guid) => {
    const { blockers } = await rankPrefab((prefab, project) => {
      const material = project.material('Skin', [1, 1, 1, 1]);
      const path = 'Assets/Materials/Skin.mat';
      if (guid) project.files[path] = project.files[path].replace(/m_Shader: .*/, `m_Shader: ${link(guid, 4800000)}`);
      prefab.avatar('Avatar', { materials: [material] });
    });
    return codesOf(blockers.mobile);
  };
  const [toonLit, toonStandard, lightmapped] = [
    'affc81f3d164d734d8f13053effb1c5c',
    'e765db0afa7ecfc44ade2e4e2491f65a',
    'b1f7ecc80417c414b9d62ce541d5bcbf',
  ];
  for (const guid of [toonLit, toonStandard]) assert.equal(await blockersWith(guid), []);
  for (const guid of [lightmapped, 'e'.repeat(32), null]) assert.equal(await blockersWith(guid), ['mobile-shader']);
});

test('hard caps stop an upload only once they are passed', async () => {
  for (const extra of [0, 1]) {
    const { blockers } = await rankPrefab((prefab) => {
      const root = prefab.avatar();
      prefab.script(prefab.chain(root, 256 + extra)[0], 'physBone');
      for (let count = 0; count < 256 + extra; count++) prefab.script(root, 'receiver', 'localOnly: 1');
      for (let count = 0; count < 80 + extra; count++) prefab.script(root, 'raycast');
    });
    assert.equal(codesOf(blockers.pc), extra ? ['phys-bone-size', 'too-many-contacts', 'too-many-raycasts'] : []);
  }
});

test('a skinned renderer is ranked by the box that it declares', async () => {
  const { rankedSize, height, rank } = await rankPrefab((prefab) => {
    const [bone] = prefab.chain(prefab.avatar(), 1, { scale: [2, 2, 2] });
    const box = 'm_AABB: {m_Center: {x: 0, y: 0, z: 0}, m_Extent: {x: 0.5, y: 2, z: 0.5}}';
    prefab.component(
      prefab.chain(bone, 1, { scale: [0.5, 0.5, 0.5] })[0],
      137,
      `m_Mesh: ${shape('cube')}`,
      `m_RootBone: ${local(bone.transform)}`,
      box,
    );
  });
  assert.equal([rounded(rankedSize), height, rank.pcLimitedBy], [[2, 8, 2], 1, ['bounds']]);
});

test('tools that change it at upload are named, and a prefab needs a descriptor', async () => {
  const { rank, blockers } = await rankPrefab((prefab) => {
    const root = prefab.object('Outfit', { mesh: shape('cube') });
    for (const name of ['mergeArmature', 'vrcFury', 'traceAndOptimize']) prefab.script(root, name);
  });
  assert.equal([codesOf(rank.notes), codesOf(blockers.pc)], [['changed-at-upload'], ['no-descriptor']]);
  assert.match(rank.notes[0].message, /Modular Avatar.*VRCFury.*Avatar Optimizer/);
});

test('overlapping PhysBones past all reason are refused', async () => {
  const error = await rankPrefab((prefab) => {
    const [top] = prefab.chain(prefab.avatar(), 1500);
    for (let count = 0; count < 1500; count++) prefab.script(top, 'physBone');
  }).catch((thrown) => thrown);
  assert.is(error.code, 'too-many-objects');
});

test.run();
