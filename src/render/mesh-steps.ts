import type { AlphaMask, Amount, Band, Layer, Shine, SoftLight, Step, ToonLight } from '../data/model/shading.ts';
import type { SceneImage } from './mesh-scene.ts';
import type { ShaderWriter } from './mesh-writer.ts';

// Each step as WGSL, in terms of the variables and functions of mesh-shading.wgsl.

const BLENDS: Record<Layer<SceneImage>['blend'], (layer: string) => string> = {
  normal: (layer) => layer,
  add: (layer) => `color + ${layer}`,
  screen: (layer) => `max(color + ${layer} - color * ${layer}, color)`,
  multiply: (layer) => `color * ${layer}`,
  recolor: (layer) => `dot(albedo, LUMA) * ${layer}`,
};

const ALPHA_MODES: Record<AlphaMask<SceneImage>['mode'], string> = {
  replace: '',
  multiply: 'alpha * ',
  add: 'alpha + ',
  subtract: 'alpha - ',
};

function mixIn(shader: ShaderWriter, result: string, strengths: string[], mask?: Amount<SceneImage>): void {
  const factors = mask ? [...strengths, `saturate(${shader.amount(mask)})`] : strengths;
  shader.lines.push(`color = ${factors.length > 0 ? `mix(color, ${result}, ${factors.join(' * ')})` : result};`);
}

function writeLayer(shader: ShaderWriter, layer: Layer<SceneImage>): void {
  const { texture, mapping, filter, byAlbedo, byLight, rim } = layer;
  const tint = shader.vector(...layer.color);
  const [colors, strengths] = [[`${tint}.rgb`], [`${tint}.a`]];
  if (texture) {
    const uv =
      mapping === 'matcap'
        ? 'matcapUv()'
        : mapping === 'mirrored decal'
          ? shader.let(
              shader.moveUv(
                `vec2f(abs(${shader.plainUv(texture)}.x - 0.5) + 0.5, ${shader.plainUv(texture)}.y)`,
                texture,
              ),
            )
          : shader.uv(texture);
    const texel = shader.texel(texture, uv);
    colors.push(`${texel}.rgb`);
    if (!layer.solid) strengths.push(`${texel}.a`);
    if (mapping?.endsWith('decal')) strengths.push(`withinDecal(${uv})`);
  }
  if (filter) colors.push(`${shader.texel(filter)}.rgb`);
  if (byAlbedo) colors.push(`mix(vec3f(1.0), albedo, ${shader.number(byAlbedo)})`);
  if (byLight) strengths.push(`mix(1.0, litness, ${shader.number(byLight)})`);
  if (rim) {
    const shape = shader.vector(rim.power, rim.lift ?? 0, ...(rim.edge ?? []));
    // The shaders that give a rim an edge also treat both sides alike.
    const facing = rim.edge ? 'abs(dot(normal, toEye))' : 'dot(normal, toEye)';
    const glance = `rim(${facing}, ${shape}.x, ${shape}.y)`;
    strengths.push(rim.edge ? `slope(${glance}, ${shape}.zw)` : glance);
  }
  mixIn(shader, BLENDS[layer.blend](shader.let(colors.join(' * '))), strengths, layer.mask);
}

function shineOf(shader: ShaderWriter, { metallic = { scale: 0 }, specular, smoothness }: Shine<SceneImage>): string {
  const gloss = `saturate(${shader.amount(smoothness)})`;
  if (!specular) return `withMetal(saturate(${shader.amount(metallic)}), ${gloss})`;
  const texel = specular.texture ? ` * ${shader.texel(specular.texture)}.rgb` : '';
  return `withSpecular(${shader.vector(...specular.color)}.rgb${texel}, ${gloss})`;
}

function curvesOf(shader: ShaderWriter, texture: SceneImage): string {
  const channels = [...'rgb'].map((part) => `${shader.lookUp(texture, `vec2f(encoded(color).${part}, 0.5)`)}.${part}`);
  return `vec3f(${channels.join(', ')})`;
}

export function writeStep(shader: ShaderWriter, step: Step<SceneImage>): void {
  if (step.kind === 'layer') writeLayer(shader, step);
  else if (step.kind === 'tone') mixIn(shader, `toned(color, ${shader.vector(...step.hsvg)})`, [], step.mask);
  else if (step.kind === 'curves') mixIn(shader, curvesOf(shader, step.texture), [], step.mask);
  else if (step.kind === 'shine') mixIn(shader, shineOf(shader, step), [], step.mask);
  else if (step.kind === 'hue') {
    const turned = step.space === 'rgb' ? 'turnedInRgb' : 'turnedInOklab';
    mixIn(shader, `saturate(${turned}(${shader.number(step.turn * 2 * Math.PI)}))`, [], step.mask);
  } else shader.lines.push(`alpha = saturate(${ALPHA_MODES[step.mode]}saturate(${shader.amount(step.mask)}));`);
}

function bandOf(
  shader: ShaderWriter,
  { color, texture, use, edge, ramp }: Band<SceneImage>,
  facing: string,
): { shade: string; lit: string; strength: string } {
  const tint = shader.vector(...color);
  const texel = texture && shader.texel(texture);
  let base = texel ? `${texel}.rgb` : use === 'alone' ? 'vec3f(1.0)' : 'albedo';
  if (texel && use === 'over') base = `mix(albedo, ${base}, ${texel}.a)`;
  if (texel && use === 'multiply') base = `mix(albedo, albedo * ${base}, ${texel}.a)`;
  const lit = ramp
    ? `${shader.lookUp(ramp, `vec2f(${facing})`)}.rgb`
    : `vec3f(slope(${facing}, ${shader.vector(...edge)}.xy))`;
  return { shade: `${base} * ${tint}.rgb`, lit: shader.let(lit), strength: `${tint}.a` };
}

function writeToonLight(shader: ShaderWriter, light: ToonLight<SceneImage>): void {
  const { occlusion, shift, deepen, fringe } = light;
  const dimmed = occlusion ? ` * saturate(${shader.amount(occlusion)})` : '';
  const facing = shader.let(`(dot(normal, TO_LIGHT) * 0.5 + 0.5)${dimmed}${shift ? ` + ${shader.amount(shift)}` : ''}`);
  const [first, ...later] = light.bands.map((band) => bandOf(shader, band, facing));
  const strength = shader.amount(light.strength);
  const { lines } = shader;
  lines.push(`color = ${first.shade};`);
  for (const band of later) lines.push(`color = mix(color, ${band.shade}, (1.0 - ${band.lit}) * ${band.strength});`);
  if (deepen) lines.push(`color *= mix(vec3f(1.0), albedo, ${shader.number(deepen)});`);
  if (light.neverLighter) lines.push('color = min(color, albedo);');
  if (fringe) {
    const lit = `slope(${facing}, ${shader.vector(...fringe.edge)}.xy)`;
    lines.push(`color = mix(color, albedo, ${lit} * ${shader.vector(...fringe.color)}.rgb);`);
  }
  lines.push(`color = mix(albedo, color, (1.0 - ${first.lit}) * ${strength});`, `litness = ${first.lit}.g;`);
}

export function writeLight(shader: ShaderWriter, light: SoftLight<SceneImage> | ToonLight<SceneImage>): void {
  if (light.kind === 'toon') writeToonLight(shader, light);
  else shader.lines.push(`color *= softLight(${light.occlusion ? shader.amount(light.occlusion) : '1.0'});`);
}
