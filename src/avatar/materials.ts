import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import type { Material, Model, TextureUse } from '../data/model/model.ts';
import { replaceImages } from '../data/model/shading.ts';
import { importSettingsOf } from '../unity/project/import-settings.ts';
import { noSuchName } from './no-such-name.ts';
import type { AvatarOptions } from './options.ts';
import type { ModelSource } from './source.ts';

/** The `materialTextures` option as absolute paths by material name. */
export function chosenTextures(
  model: Model,
  option: AvatarOptions['materialTextures'],
  context: ReadContext,
): Map<string, string> {
  const names = model.materials.map(({ name }) => name);
  const split = (entry: string): string[] => {
    // Either half may hold an equals sign.
    const name = names.find((candidate) => entry.startsWith(`${candidate}=`)) ?? entry.split('=')[0];
    return [name, entry.slice(name.length + 1)];
  };
  const isText = typeof option === 'string' || Array.isArray(option);
  const pairs = isText ? [option].flat().map(split) : Object.entries(option ?? {});
  return new Map(
    pairs.map(([name, image]) => {
      if (!names.includes(name)) throw noSuchName('material', name, names);
      return [name, context.resolve(image)];
    }),
  );
}

function withTexture(material: Material, path: string, context: ReadContext): Material {
  if (context.typeOf(path) !== 'file') {
    throw new AssetError(
      'missing-file',
      `${context.display(path)}, the texture for "${material.name}", does not exist. Check the path.`,
    );
  }
  const { texture, color } = material;
  const image = { names: [path] };
  // Toon shaders often read the same image again, for the shade or the outline.
  const swap = (use: TextureUse): TextureUse => (use.image === texture?.image ? { ...use, image } : use);
  return {
    ...material,
    shading: replaceImages(material.shading, 'image', swap),
    // An untextured material's colour stood in for a texture, so it is no tint.
    color: texture ? color : [1, 1, 1, color[3]],
    texture: { uvSet: 0, wrap: ['repeat', 'repeat'], ...texture, image },
  };
}

async function remapped(path: string, materials: Material[], context: ReadContext): Promise<Material[]> {
  const settings = await importSettingsOf(path, context);
  if (!settings) return materials;
  const { ProjectAssets } = await import('../unity/project/assets.ts');
  const assets = new ProjectAssets(settings.project, 'avatar');
  const standIns: Material[] = [];
  for (const own of materials) standIns.push(await assets.standIn(own, settings));
  settings.project.warnOfUnresolved();
  return standIns;
}

/**
 * The model's materials as they are to be seen: those that its `.meta` remaps to, with `materialTextures`
 * applied. Only outputs that call this depend on the project's `.mat` files.
 */
export function materialsOf(source: ModelSource, context: ReadContext): Promise<Material[]> {
  const { path, model, materialTextures, census } = source;
  return context.once(`materials of ${path}`, async (reading) => {
    // A prefab's have been remapped already.
    const materials = census ? model.materials : await remapped(path, model.materials, reading);
    return materials.map((material, index) => {
      const chosen = materialTextures.get(model.materials[index].name);
      return chosen ? withTexture(material, chosen, reading) : material;
    });
  });
}
