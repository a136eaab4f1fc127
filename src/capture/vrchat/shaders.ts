import type { Look } from '../../formats/vrchat/names.ts';
import gaussians from './shaders/Gaussians.shader';
import shared from './shaders/Splats.cginc';
import swatches from './shaders/Swatches.shader';

/** With the include pasted in, a shader still compiles when someone moves it. */
const whole = (text: string): string =>
  text.replace(/^( *)#include "Splats\.cginc"$/m, (_, indent) => `\n${shared.trimEnd().replace(/^(?=.)/gm, indent)}`);

export const SHADERS: Record<Look, { name: string; text: string }> = {
  gaussian: { name: 'Gaussians.shader', text: whole(gaussians) },
  swatch: { name: 'Swatches.shader', text: whole(swatches) },
};
