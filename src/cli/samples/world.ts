import type { Vec3 } from '../../core/geometry.ts';
import { seededRandom } from './random.ts';
import { ProjectWriter, UNLIT_COLOR, UNLIT_TEXTURE } from './world/project-writer.ts';
import { addLantern, addModel, addPine, latheObj, paintImage, planksImage } from './world/props.ts';
import { type Link, SceneWriter, shape } from './world/scene-writer.ts';

export const SAMPLE_SCENE = 'Assets/Scenes/Island.unity';

function skyImage(): Promise<Buffer> {
  const [zenith, horizon, nadir] = [
    [70, 110, 200],
    [255, 214, 190],
    [120, 140, 205],
  ];
  return paintImage((_, v) => {
    const part = Math.min(Math.abs(v - 0.52) * 4, 1) ** 0.7;
    return horizon.map((value, channel) => value + ((v < 0.52 ? zenith : nadir)[channel] - value) * part);
  });
}

/** A cabin on a floating island under a sky dome: a Unity project's files, by path. */
export async function sampleWorldFiles(trees = 26): Promise<Record<string, string | Uint8Array>> {
  const project = new ProjectWriter();
  const scene = new SceneWriter();
  const random = seededRandom(7);
  const plain = (name: string, red: number, green: number, blue: number): Link =>
    project.material(name, [red, green, blue, 1]);
  const put = (name: string, mesh: Link, material: Link, position: Vec3, scale: Vec3, angles?: Vec3): unknown =>
    scene.object(name, { mesh, materials: [material], position, scale, angles });
  const [cube, disc] = [shape('cube'), shape('cylinder')];
  const bark = plain('Bark', 0.45, 0.3, 0.22);
  const stone = plain('Stone', 0.72, 0.7, 0.72);
  const planks = project.material('Planks', [1, 1, 1, 1], {
    texture: project.add('Textures/Planks.png', await planksImage()),
    tiling: [2, 3],
  });
  const sky = project.material('Sky', [1, 1, 1, 1], {
    texture: project.add('Textures/Sky.png', await skyImage()),
    shader: UNLIT_TEXTURE,
  });
  const window = project.material('Window', [1, 0.85, 0.5, 1], { shader: UNLIT_COLOR });

  put('Sky', shape('sphere'), sky, [0, 0, 0], [400, 400, 400]);
  const cliff = addModel(
    project,
    'Cliff',
    latheObj(
      [
        [0, -6],
        [3, -4.6],
        [6.6, -2.6],
        [8.7, -0.35],
      ],
      13,
    ),
    plain('Cliff', 0.66, 0.52, 0.46),
  );
  const meadow = addModel(
    project,
    'Meadow',
    latheObj(
      [
        [8.6, -0.4],
        [9, -0.3],
        [8.8, 0],
        [0, 0],
      ],
      13,
    ),
    plain('Grass', 0.5, 0.7, 0.36),
  );
  const roof = addModel(
    project,
    'Roof',
    latheObj(
      [
        [0, 0],
        [1, 0],
        [0, 0.55],
      ],
      4,
    ),
    plain('Tiles', 0.8, 0.32, 0.26),
  );
  const rock = addModel(
    project,
    'Rock',
    latheObj(
      [
        [0.5, 0],
        [0.42, 0.3],
        [0.2, 0.48],
        [0, 0.5],
      ],
      5,
    ),
    stone,
  );
  scene.instance(cliff.guid, cliff.root);
  scene.instance(meadow.guid, meadow.root);

  put('Cabin', cube, planks, [0, 1.35, -3.4], [4, 2.7, 4]);
  scene.instance(roof.guid, roof.root, { position: [0, 2.7, -3.4], angles: [0, 45, 0], scale: [3.6, 3.6, 3.6] });
  put('Chimney', cube, stone, [1.1, 3.9, -3.4], [0.5, 1.4, 0.5]);
  put('Door', cube, plain('Door', 0.25, 0.5, 0.55), [-0.8, 1.1, -1.4], [0.95, 2, 0.08]);
  for (const [position, turn] of [
    [[0.95, 1.55, -1.4], 0],
    [[2, 1.55, -3.4], 90],
    [[-2, 1.55, -3.4], 90],
  ] as [Vec3, number][]) {
    put('Window', cube, window, position, [0.9, 0.8, 0.06], [0, turn, 0]);
    put('Bar', cube, bark, position, [0.06, 0.86, 0.1], [0, turn, 0]);
    put('Bar', cube, bark, position, [0.96, 0.06, 0.1], [0, turn, 0]);
  }
  put('Deck', cube, planks, [0, 0.06, 0], [4.4, 0.12, 2.8]);
  put('Shore', disc, plain('Sand', 0.9, 0.82, 0.62), [-3.6, 0, 4], [4.8, 0.01, 3.8]);
  put('Pond', disc, plain('Water', 0.35, 0.68, 0.85), [-3.6, 0, 4], [4.2, 0.02, 3.2]);
  for (let step = 0; step < 6; step++) {
    put('Step', disc, stone, [0.4 + Math.sin(step * 0.7) * 0.7, 0, 2 + step * 0.95], [0.75, 0.03, 0.6]);
  }
  const lantern = addLantern(project, bark, roof);
  for (const position of [
    [-2, 0.1, 1.2],
    [2, 0.1, 1.2],
    [2.2, 0, 5.6],
  ] as Vec3[]) {
    scene.instance(lantern.guid, lantern.root, { position });
  }

  const pines = [
    addPine(project, 'Pine', plain('Needles', 0.22, 0.52, 0.38), bark),
    addPine(project, 'Larch', plain('Gold', 0.92, 0.66, 0.28), bark),
  ];
  for (let tree = 0; tree < trees; tree++) {
    // They stand in a horseshoe that is open to the front.
    const angle = Math.PI * (0.4 + (1.2 * (tree + random())) / trees);
    const [radius, size] = [6.2 + (tree % 2) * 1.3 + random() * 0.5, 0.8 + random() * 0.7];
    const { guid, root } = pines[random() < 0.25 ? 1 : 0];
    const position: Vec3 = [Math.sin(angle) * radius, 0, Math.cos(angle) * radius];
    scene.instance(guid, root, { position, angles: [0, random() * 360, 0], scale: [size, size, size] });
  }
  for (const [x, z, size] of [
    [-5.9, 3, 1.3],
    [-5.3, 2.2, 0.7],
    [4.6, 4.2, 1.6],
    [5.5, 3.6, 0.8],
    [-1.6, 6.6, 0.7],
  ]) {
    scene.instance(rock.guid, rock.root, { position: [x, 0, z], angles: [0, x * 50, 0], scale: [size, size, size] });
  }
  scene.spawn({ position: [0, 0.12, 0.4] });
  project.add(SAMPLE_SCENE.slice('Assets/'.length), scene.toString());
  return project.files;
}
