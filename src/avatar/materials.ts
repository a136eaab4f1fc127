import type { ReadContext } from '../core/context.ts';
import { AssetError } from '../core/errors.ts';
import type { Material, Model } from '../data/model/model.ts';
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
  return {
    ...material,
    // An untextured material's colour stood in for a texture, so it is no tint.
    color: texture ? color : [1, 1, 1, color[3]],
    texture: { uvSet: 0, wrap: ['repeat', 'repeat'], ...texture, image: { names: [path] } },
  };
}

/**
 * The model's materials as they are to be seen: those that its `.meta` remaps to, with `materialTextures`
 * applied. Only outputs that call this depend on the project's `.mat` files.
 */
export function materialsOf({ path, model, materialTextures }: ModelSource, context: ReadContext): Promise<Material[]> {
  return context.once(`materials of ${path}`, async (reading) => {
    const unity = await importSettingsOf(path, reading);
    const materials = model.materials.map((own) => {
      const material = unity?.settings.materialFor(own) ?? own;
      const chosen = materialTextures.get(own.name);
      return chosen ? withTexture(material, chosen, reading) : material;
    });
    unity?.project.warnOfUnresolved();
    return materials;
  });
}
