import type { ReadContext } from '../../core/context.ts';
import type { UnityFiles } from '../../unity/write/files.ts';
import type { Reference } from '../../unity/write/syntax.ts';
import { textureAsset } from '../../unity/write/texture.ts';
import { type Look, STOCK_BRUSH, STOCK_SHADER } from './material.ts';
import { type SlapsplatOptions, toneOf } from './options.ts';

async function addShader(files: UnityFiles): Promise<Reference> {
  const { default: text } = await import('./static.shader');
  await files.add('.shader', { type: 'shader', parts: [text] });
  return files.reference('.shader', 'shader');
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
export async function addLook(files: UnityFiles, options: SlapsplatOptions, context: ReadContext): Promise<Look> {
  const tone = toneOf(options);
  // The stock shader lets runs of stored neighbours fall away, and in Morton order those are whole patches.
  const isStock = options.shader ? options.shader === 'stock' : !options.compact;
  const stockBrush = isStock ? STOCK_BRUSH : null;
  const needsBrush = tone.style === 'brush' && (options.brush || !isStock);
  return {
    ...tone,
    shader: isStock ? STOCK_SHADER : await addShader(files),
    brush: needsBrush ? await addBrush(files, options.brush, context) : stockBrush,
  };
}
