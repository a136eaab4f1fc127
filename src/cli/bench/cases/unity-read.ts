import { parseDocument, splitDocuments } from '../../../formats/unity-yaml/documents.ts';
import { FOREST_SCENE, sampleForestFiles } from '../../samples/world/forest.ts';
import type { BenchCase } from '../case.ts';

const INSTANCES = 500;

export const cases: BenchCase[] = [
  {
    name: 'decode/unity-scene',
    prepare() {
      const scene = Buffer.from(sampleForestFiles(INSTANCES)[FOREST_SCENE]);
      return {
        run: () => splitDocuments(scene).map(parseDocument),
        bytes: scene.length,
        item: 'prefab instances',
        items: INSTANCES,
      };
    },
  },
];
