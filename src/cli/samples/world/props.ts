import type { Vec3 } from '../../../core/geometry.ts';
import { encodePng } from '../../../formats/png.ts';
import { hashedId } from '../../../unity/project/imported-model.ts';
import { seededRandom } from '../random.ts';
import { type ProjectWriter, UNLIT_COLOR } from './project-writer.ts';
import { type Link, link, SceneWriter, shape } from './scene-writer.ts';

/** A prefab or model to make instances of. */
export interface Prop {
  guid: string;
  root: string;
}

const SIDE = 128;

/** A square image. `paint` gives sRGB from 0 to 255, with `v` counted from the top. */
export function paintImage(paint: (u: number, v: number) => number[]): Promise<Buffer> {
  const pixels = new Uint8ClampedArray(SIDE * SIDE * 3);
  for (let at = 0; at < SIDE * SIDE; at++) pixels.set(paint((at % SIDE) / SIDE, Math.floor(at / SIDE) / SIDE), at * 3);
  return encodePng({ width: SIDE, height: SIDE, channels: 3, pixels: new Uint8Array(pixels.buffer) });
}

export function planksImage(): Promise<Buffer> {
  const random = seededRandom(3);
  const tones = Array.from({ length: 4 }, () => 0.85 + random() * 0.2);
  return paintImage((u, v) => {
    const board = Math.floor(v * 4);
    const grain = 1 + 0.04 * Math.sin(v * 190 + Math.sin(u * 2 * Math.PI + board) * 2);
    const shade = (v * 4) % 1 < 0.07 ? 0.55 : tones[board] * grain;
    return [222 * shade, 168 * shade, 116 * shade];
  });
}

/** Rings of `[radius, height]` from the bottom up, as a faceted OBJ with one material. */
export function latheObj(rings: [number, number][], sides: number): string {
  const lines = ['usemtl Surface'];
  for (const [radius, y] of rings) {
    for (let side = 0; side < sides; side++) {
      const angle = (side / sides) * 2 * Math.PI;
      lines.push(`v ${(Math.sin(angle) * radius).toFixed(4)} ${y} ${(Math.cos(angle) * radius).toFixed(4)}`);
    }
  }
  for (let corner = 0; corner < (rings.length - 1) * sides; corner++) {
    const next = corner - (corner % sides) + ((corner + 1) % sides);
    lines.push(`f ${corner + 1} ${next + 1} ${next + sides + 1} ${corner + sides + 1}`);
  }
  return `${lines.join('\n')}\n`;
}

/** An OBJ whose one material the `.meta` remaps. */
export function addModel(project: ProjectWriter, name: string, obj: string, material: Link): Prop {
  const importer = `ModelImporter:
  externalObjects:
  - first:
      type: UnityEngine:Material
      name: Surface
    second: ${material}
`;
  return {
    guid: project.add(`Models/${name}.obj`, obj, importer),
    root: hashedId('Transform', '//RootNode/root/Transform'),
  };
}

/** A prefab with a model nested in it. */
export function addPine(project: ProjectWriter, name: string, needles: Link, bark: Link): Prop {
  const tiers: [number, number][] = [
    [0, 0.7],
    [1.1, 0.7],
    [0.45, 1.6],
    [0.85, 1.6],
    [0.28, 2.4],
    [0.58, 2.4],
    [0, 3.4],
  ];
  const crown = addModel(project, name, latheObj(tiers, 7), needles);
  const prefab = new SceneWriter();
  const { transform: parent } = prefab.object(name);
  prefab.object('Trunk', {
    parent,
    mesh: shape('cylinder'),
    materials: [bark],
    position: [0, 0.4, 0],
    scale: [0.3, 0.4, 0.3],
  });
  prefab.instance(crown.guid, crown.root, { parent });
  return { guid: project.add(`Prefabs/${name}.prefab`, prefab.toString()), root: parent };
}

export function addLantern(project: ProjectWriter, post: Link, roof: Prop): Prop {
  const light = project.material('Light', [1, 0.87, 0.55, 1], { shader: UNLIT_COLOR });
  const prefab = new SceneWriter();
  const { transform: parent } = prefab.object('Lantern');
  const part = (name: string, material: Link, position: Vec3, scale: Vec3): unknown =>
    prefab.object(name, { parent, mesh: shape('cube'), materials: [material], position, scale });
  part('Post', post, [0, 0.6, 0], [0.09, 1.2, 0.09]);
  part('Light', light, [0, 1.33, 0], [0.22, 0.26, 0.22]);
  const cap = link(roof.guid, hashedId('Mesh', 'default'));
  prefab.object('Cap', { parent, mesh: cap, position: [0, 1.46, 0], angles: [0, 45, 0], scale: [0.28, 0.35, 0.28] });
  return { guid: project.add('Prefabs/Lantern.prefab', prefab.toString()), root: parent };
}
