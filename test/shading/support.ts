import { standalone } from '../../src/engine/standalone.ts';
import { load } from '../../src/kinds/models/load.ts';
import { buildScene } from '../../src/preview/model/scene.ts';
import { draw } from '../render/support.ts';

/** A model's scene, its picture from the front on black, that picture's middle, and the warnings. */
export async function show(host, path, settings = {}) {
  const options = { width: 48, height: 48, view: 'front', background: '#000000', ...settings };
  const { value, warnings } = await standalone({}, async (context) => {
    const source = await load(path, {}, context);
    return { model: source.model, scene: await buildScene(source, options, context) };
  });
  const picture = await draw(host, value.scene, options);
  return { ...value, picture, middle: picture.at(0.5, 0.5), warnings };
}
