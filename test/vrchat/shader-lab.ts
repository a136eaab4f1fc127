// Takes a ShaderLab file apart, and compiles its passes by way of glslang and SPIR-V.

import { spawnSync } from 'node:child_process';
import { translate } from 'naga-wasm';
import { sandbox } from '../support/sandbox.ts';
import { UNITY_CG } from './unity-includes.ts';

export const hasCompilers = ['glslangValidator', 'spirv-val', 'spirv-cross'].every(
  (tool) => !spawnSync(tool, ['--version']).error,
);

const between = (text, start, end) => text.slice(text.indexOf(start) + start.length, text.indexOf(end));

export function parseShader(text) {
  const defaults = [...text.matchAll(/(_\w+) \(".*\) = ([\d.]+)$/gm)].map(([, name, value]) => [name, Number(value)]);
  const [, queue, offset = 0] = /"Queue" = "(\w+)([+-]\d+)?"/.exec(text);
  const passes = text
    .split(/^\s*Pass$/m)
    .slice(1)
    .map((pass) => ({
      program: between(text, 'CGINCLUDE', 'ENDCG') + between(pass, 'CGPROGRAM', 'ENDCG'),
      entries: { vert: /#pragma vertex (\w+)/.exec(pass)[1], frag: /#pragma fragment (\w+)/.exec(pass)[1] },
      isShadowCaster: pass.includes('"LightMode" = "ShadowCaster"'),
      blend: /Blend (\w+) (\w+)/.exec(pass)?.slice(1),
      alphaToMask: pass.includes('AlphaToMask On'),
      writesDepth: !pass.includes('ZWrite Off'),
      writesColor: !pass.includes('ColorMask 0'),
    }));
  return {
    defaults: Object.fromEntries(defaults),
    queue: { AlphaTest: 2450, Transparent: 3000 }[queue] + Number(offset),
    culls: !text.includes('Cull Off'),
    passes,
  };
}

function run(box, tool, ...args) {
  const { status, stdout, stderr } = spawnSync(tool, args, { cwd: box.path(), encoding: 'utf8' });
  if (status !== 0 || /warning|error/i.test(stderr)) throw new Error(`${tool} ${args.join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

/** One stage as valid SPIR-V, in `out.spv` of the folder that it gives. `includes` is a folder of Unity's own. */
function toSpirv(pass, stage, keywords, includes) {
  const box = sandbox({ 'pass.hlsl': pass.program, ...(!includes && { 'UnityCG.cginc': UNITY_CG }) });
  const defines = [...keywords, ...(pass.isShadowCaster ? ['UNITY_PASS_SHADOWCASTER'] : [])].map((name) => `-D${name}`);
  const options = ['-D', '-V', '--auto-map-bindings', `-I${includes ?? '.'}`, '-S', stage, '-e', pass.entries[stage]];
  run(box, 'glslangValidator', ...options, ...defines, '-o', 'out.spv', 'pass.hlsl');
  run(box, 'spirv-val', 'out.spv');
  return box;
}

/** The stage as GLSL ES 3.00, which glslang has accepted. */
export function toGles(pass, stage, keywords) {
  const box = toSpirv(pass, stage, keywords);
  box.write(`out.${stage}`, run(box, 'spirv-cross', '--es', '--version', '300', 'out.spv'));
  run(box, 'glslangValidator', `out.${stage}`);
  return box.text(`out.${stage}`);
}

/** The stage as WGSL, with the names and places of its uniforms and textures. */
export function toWgsl(pass, stage, keywords, includes) {
  const box = toSpirv(pass, stage, keywords, includes);
  // The translator turns Vulkan's downward y over. HLSL's already points up, as WebGPU's does.
  const code = translate({ from: 'spirv', source: box.read('out.spv'), to: 'wgsl' }).replace(
    /(\w+\.y) = -\(\w+\);/,
    '',
  );
  return { code, resources: JSON.parse(run(box, 'spirv-cross', 'out.spv', '--reflect')) };
}
