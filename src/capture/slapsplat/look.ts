import type { OutputContext, ReadContext } from '../../core/context.ts';
import type { UnityFiles } from '../../unity/write/files.ts';
import type { Reference } from '../../unity/write/syntax.ts';
import { textureAsset } from '../../unity/write/texture.ts';
import { type Look, STOCK_BRUSH, STOCK_SHADER } from './material.ts';
import { type SlapsplatOptions, toneOf } from './options.ts';

async function addShader(files: UnityFiles): Promise<Reference> {
  const { default: text } = await import('./static.shader');
  return files.addShader('Static Splats.shader', text);
}

async function addBrush(files: UnityFiles, optionPath: string | undefined, context: ReadContext): Promise<Reference> {
  const { loadBrush } = await import('../brush.ts');
  const { width, height, pixels } = await loadBrush(optionPath, context);
  const rows = Array.from({ length: height }, (_, row) => pixels.subarray(4 * width * row, 4 * width * (row + 1)));
  const data = { byteLength: pixels.length, pieces: rows.reverse() };
  const suffix = '.brush.asset';
  const name = files.objectName(suffix);
  await files.add(suffix, textureAsset({ name, width, height, format: 'RGBA32', data, isPicture: true }));
  return files.reference(suffix, 'texture');
}

/** Writes the shader and the brush, where they are not slapsplat's own. */
export async function addLook(files: UnityFiles, options: SlapsplatOptions, context: OutputContext): Promise<Look> {
  const tone = toneOf(options);
  const isStock = options.shader === 'stock';
  const stockBrush = isStock ? STOCK_BRUSH : null;
  // Someone may have switched the brush on in Unity.
  const usesBrush = tone.style === 'brush' || context.existing('.mat')?.includes('_EnablePaintSwatch: 1');
  const needsBrush = usesBrush && (options.brush || !isStock);
  return {
    ...tone,
    isStock,
    lit: isStock || options.lit,
    shader: isStock ? STOCK_SHADER : await addShader(files),
    brush: needsBrush ? await addBrush(files, options.brush, context) : stockBrush,
  };
}
