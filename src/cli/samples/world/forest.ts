import { seededRandom } from '../random.ts';
import { ProjectWriter } from './project-writer.ts';
import { addPine } from './props.ts';
import { SceneWriter } from './scene-writer.ts';

export const FOREST_SCENE = 'Assets/Forest.unity';

/** A Unity project with this many instances of a prefab, which holds a model and a built-in shape. */
export function sampleForestFiles(instances: number): Record<string, string | Uint8Array> {
  const project = new ProjectWriter();
  const { guid, root } = addPine(
    project,
    'Pine',
    project.material('Needles', [0.2, 0.5, 0.4, 1]),
    project.material('Bark', [0.4, 0.3, 0.2, 1]),
  );
  const scene = new SceneWriter();
  const random = seededRandom(1);
  const side = Math.sqrt(instances) * 3;
  for (let instance = 0; instance < instances; instance++) {
    scene.instance(guid, root, { position: [random() * side, 0, random() * side], angles: [0, random() * 360, 0] });
  }
  project.add(FOREST_SCENE.slice('Assets/'.length), scene.toString());
  return project.files;
}
