import { ProjectWriter } from '../../src/cli/samples/world/project-writer.ts';
import { link, local, SceneWriter, shape } from '../../src/cli/samples/world/scene-writer.ts';
import { standalone } from '../../src/engine/standalone.ts';
import { describe, load } from '../../src/kinds/models/load.ts';
import { sandbox } from '../support/sandbox.ts';

const PHYS_BONES = '2a2c05204084d904aa4945ccff20d8e5';
const SDK = '67cc4cb7839cd3741b63733d5adf0442';

/** As public projects refer to them. */
export const SCRIPTS = {
  descriptor: link(SDK, 542108242),
  raycast: link(SDK, 1472509199),
  station: link(SDK, 120943834),
  physBone: link(PHYS_BONES, 1661641543),
  collider: link(PHYS_BONES, -1631200402),
  receiver: link('80f1b8067b0760e4bb45023bc2e9de66', -1450912254),
  sender: link('80f1b8067b0760e4bb45023bc2e9de66', -802764141),
  constraint: link('58e2f01a24261a14cb82e6d3399e8b16', 1116338486),
  dynamicBone: link('f9ac8d30c6a0d9642a11e5be4c440740', 11500000),
  mergeArmature: link('2df373bf91cf30b4bbd495e11cb1a2ec', 11500000),
  vrcFury: link('d9e94e501a2d4c95bff3d5601013d923', 11500000),
  traceAndOptimize: link('8ad67726f6714ccbbb27913837ce7b15', 11500000),
};

export const list = (fileIds) => `[${fileIds.map(local).join(', ')}]`;

export class AvatarWriter extends SceneWriter {
  /** `fields` are lines without their indent. */
  component({ object }, classId, ...fields) {
    return this.add(
      classId,
      'Component',
      [`m_GameObject: ${local(object)}`, ...fields].map((line) => `  ${line}`).join('\n'),
    );
  }

  script(owner, name, ...fields) {
    return this.component(owner, 114, `m_Script: ${SCRIPTS[name]}`, ...fields);
  }

  /** A cube with a descriptor. */
  avatar(name = 'Avatar', options = {}) {
    const root = this.object(name, { mesh: shape('cube'), ...options });
    return { ...root, descriptor: this.script(root, 'descriptor') };
  }

  /** Objects that each hang from the one before. */
  chain(parent, length, options = {}) {
    const links = [];
    for (let index = 0; index < length; index++) {
      links.push(this.object(`Link ${index}`, { parent: (links.at(-1) ?? parent).transform, ...options }));
    }
    return links;
  }
}

export async function statsOf(path, options = {}, part = undefined) {
  return (await standalone({}, async (context) => describe(await load(path, options, context, part), context))).value;
}

/** The stats of the prefab that `write` fills. */
export function rankPrefab(write) {
  const [project, prefab] = [new ProjectWriter(), new AvatarWriter()];
  write(prefab, project);
  project.add('Avatar.prefab', String(prefab));
  return statsOf(sandbox(project.files).path('Assets/Avatar.prefab'));
}

export const codesOf = (diagnostics) => diagnostics.map(({ code }) => code);

export const pick = (stats, expected) => Object.fromEntries(Object.keys(expected).map((key) => [key, stats[key]]));
