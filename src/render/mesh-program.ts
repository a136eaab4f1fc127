import type { Outline, Shading } from '../data/model/shading.ts';
import type { Coat } from './mesh-coats.ts';
import type { SceneImage, SceneMaterial, SceneMesh } from './mesh-scene.ts';
import shadingLibrary from './mesh-shading.wgsl';
import { writeLight, writeStep } from './mesh-steps.ts';
import { type Attribute, ShaderWriter } from './mesh-writer.ts';

/** A coat's shader. A software adapter pays for every branch not taken, so it holds only the steps that are used. */
export interface Program extends Pick<ShaderWriter, 'values' | 'images'> {
  /** The two stages, which follow `SHADING_LIBRARY`. */
  stages: string;
  /** By location. A placed mesh's matrix comes after them. */
  attributes: Attribute[];
}

export const SHADING_LIBRARY = shadingLibrary;

const ATTRIBUTE_TYPES: Record<Attribute, string> = {
  positions: 'vec3f',
  normals: 'vec3f',
  uvs: 'vec2f',
  secondUvs: 'vec2f',
  colors: 'vec4f',
};

/** What is premultiplied, for each way of meeting the background. Alpha 0 covers no sample and blends to nothing. */
const RESULTS = {
  solid: 'vec4f(color, 1.0)',
  over: 'vec4f(saturate(color), 1.0) * alpha',
  add: 'vec4f(color, max(color.r, max(color.g, color.b))) * alpha',
  multiply: 'vec4f(1.0 - saturate(color), 0.0) * alpha',
};

const USES_NORMAL = /\bnormal\b|\b(softLight|withMetal|withSpecular|matcapUv)\(/;
const USES_EYE = /\btoEye\b|\b(withMetal|withSpecular|matcapUv)\(/;

const shadingOf = ({ shading, unlit }: SceneMaterial): Shading<SceneImage> =>
  shading ?? (unlit ? {} : { light: { kind: 'soft' } });

function writeAlbedo(shader: ShaderWriter, material: SceneMaterial, mesh: SceneMesh): void {
  const { retouch = [], paint = [] } = shadingOf(material);
  const texel = material.texture ? shader.texel(material.texture) : 'vec4f(1.0)';
  shader.lines.push(`color = ${texel}.rgb;`, `alpha = ${texel}.a;`);
  for (const step of retouch) writeStep(shader, step);
  const tints = [shader.vector(...material.color)];
  if (material.vertexColors && mesh.colors) tints.push(shader.varying('tint', 'vec4f', shader.attribute('colors')));
  for (const tint of tints) shader.lines.push(`color *= ${tint}.rgb;`, `alpha *= ${tint}.a;`);
  shader.lines.push('albedo = color;');
  for (const step of paint) writeStep(shader, step);
  if (paint.length > 0) shader.lines.push('albedo = color;');
}

/** Sets `normal` and `toEye`, if the lines that follow need them. */
function writeDirections(shader: ShaderWriter, material: SceneMaterial, isOutline: boolean): void {
  const rest = shader.lines.splice(0);
  const text = rest.join('\n');
  const point = (): string => shader.varying('point', 'vec3f', 'toCamera(placed - view.eye)');
  if (USES_EYE.test(text)) shader.lines.push(`toEye = -normalize(${point()});`);
  if (USES_NORMAL.test(text)) {
    const turned = `unitNormal(toCamera(turn(${shader.attribute('normals')})))`;
    shader.lines.push(`normal = normalize(${shader.varying('normal', 'vec3f', turned)});`);
    const { light } = shadingOf(material);
    if (material.normal && !isOutline) {
      const { texture, scale } = material.normal;
      const uv = shader.moveUv(shader.plainUv(texture), texture);
      shader.lines.push(`bump(${shader.texel(texture, uv)}.xyz, ${shader.number(scale)}, ${uv}, ${point()});`);
    }
    const flips = !material.frontOnly && !isOutline && !(light?.kind === 'toon' && light.throughLit);
    if (flips) shader.lines.push('normal = select(-normal, normal, isFront);');
    // Formats that do not say which side shows are often wound against their normals.
    if (flips && light?.kind === 'soft') shader.lines.push('normal = select(normal, -normal, normal.z < -0.5);');
  }
  shader.lines.push(...rest);
}

/** Returns how far each vertex moves. */
function writeOutline(shader: ShaderWriter, outline: Outline<SceneImage>, mesh: SceneMesh): string {
  const { width, onScreen, vertexChannel, texture, tone, bySurface } = outline;
  const tint = shader.vector(...outline.color);
  const colors = [`${tint}.rgb`];
  const texel = texture && `${shader.texel(texture)}.rgb`;
  if (texel) colors.push(tone ? `toned(${texel}, ${shader.vector(...tone)})` : texel);
  if (bySurface) colors.push(`mix(vec3f(1.0), color, ${shader.number(bySurface)})`);
  shader.lines.push(`color = ${colors.join(' * ')};`, `alpha *= ${tint}.a;`);
  const outward = `unitNormal(${shader.attribute('normals')})`;
  const factors = [outward, shader.amount(width, shader.vertexTexel)];
  if (vertexChannel !== undefined && mesh.colors) factors.push(`${shader.attribute('colors')}[${vertexChannel}]`);
  if (onScreen)
    factors.push(`(view.toClip * vec4f(place(in.positions), 1.0)).w * view.tanHalfFov / stretch(${outward})`);
  return ` + ${factors.join(' * ')}`;
}

function writeResult(shader: ShaderWriter, { alphaRange, blend, writesDepth }: Coat): void {
  let result = RESULTS[blend ?? 'solid'];
  if (alphaRange) {
    const range = shader.vector(...alphaRange);
    const isKept = `alpha >= ${range}.x && alpha < ${range}.y`;
    // `discard` is much slower in software, so it serves only where nothing else would spare the depth.
    if (blend && writesDepth) shader.lines.push(`if (!(${isKept})) { discard; }`);
    else result = `${result} * f32(${isKept})`;
  }
  shader.lines.push(`return ${result};`);
}

function stagesOf(shader: ShaderWriter, push: string, isPlaced: boolean): string {
  const inputs = [...shader.attributes].map((name) => `${name}: ${ATTRIBUTE_TYPES[name]}`);
  if (isPlaced) inputs.push(...[0, 1, 2, 3].map((column) => `column${column}: vec3f`));
  const varyings = [...shader.varyings];
  const located = (fields: string[]): string => fields.map((field, at) => `@location(${at}) ${field},`).join(' ');
  const bindings = shader.images.map(
    (_, at) => `@group(2) @binding(${at * 2}) var image${at}: texture_2d<f32>;
@group(2) @binding(${at * 2 + 1}) var sampler${at}: sampler;`,
  );
  return `
@group(1) @binding(0) var<uniform> material: array<vec4f, ${shader.values.length / 4}>;
${bindings.join('\n')}
struct Vertex { ${located(inputs)} }
struct Varyings { @builtin(position) @invariant position: vec4f, ${located(varyings.map(([name, [type]]) => `${name}: ${type}`))} }
var<private> placement: mat4x3f;
fn place(point: vec3f) -> vec3f { return ${isPlaced ? 'placement * vec4f(point, 1.0)' : 'point'}; }
fn turn(direction: vec3f) -> vec3f { return ${isPlaced ? 'placeNormal(placement, direction)' : 'direction'}; }
fn stretch(direction: vec3f) -> f32 { return ${isPlaced ? 'length(placement * vec4f(direction, 0.0))' : '1.0'}; }
@vertex fn vertex(in: Vertex) -> Varyings {
  ${isPlaced ? 'placement = mat4x3f(in.column0, in.column1, in.column2, in.column3);' : ''}
  let placed = place(in.positions${push});
  return Varyings(view.toClip * vec4f(placed, 1.0), ${varyings.map(([, [, value]]) => value).join(', ')});
}
@fragment fn fragment(in: Varyings, @builtin(front_facing) isFront: bool) -> @location(0) vec4f {
  skipUncoveredPixels();
  ${shader.lines.join('\n  ')}
}`;
}

export function programOf(coat: Coat, mesh: SceneMesh): Program {
  const { batch, outline, alphaRange } = coat;
  const { light, finish = [] } = shadingOf(batch.material);
  const shader = new ShaderWriter(mesh);
  const showsSurface = !outline || Boolean(outline.bySurface);
  if (showsSurface || alphaRange) writeAlbedo(shader, batch.material, mesh);
  if (showsSurface && light) writeLight(shader, light);
  if (showsSurface) for (const step of finish) writeStep(shader, step);
  const push = outline ? writeOutline(shader, outline, mesh) : '';
  writeResult(shader, coat);
  writeDirections(shader, batch.material, outline !== undefined);
  const { values, images, attributes } = shader;
  return { stages: stagesOf(shader, push, mesh.transform !== undefined), values, images, attributes: [...attributes] };
}
