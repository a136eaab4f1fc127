import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';

const shader = readFileSync(new URL('../../src/capture/slapsplat/static.shader', import.meta.url), 'utf8');
const program = shader.slice(shader.indexOf('CGPROGRAM') + 'CGPROGRAM'.length, shader.indexOf('ENDCG'));

/** Stands in for what the shader uses of Unity's include, with instancing, stereo and fog all on. */
const UNITY_INCLUDE = `
float4x4 unity_ObjectToWorld, unity_WorldToObject, UNITY_MATRIX_VP, UNITY_MATRIX_IT_MV, UNITY_MATRIX_I_V;
float4 unity_FogColor;
static uint unity_StereoEyeIndex;
float4 UnityObjectToClipPos(float3 at) { return mul(UNITY_MATRIX_VP, mul(unity_ObjectToWorld, float4(at, 1))); }
#define UNITY_VERTEX_INPUT_INSTANCE_ID uint instanceID : TEXCOORD7;
#define UNITY_VERTEX_OUTPUT_STEREO nointerpolation uint stereoTargetEyeIndex : TEXCOORD6;
#define UNITY_SETUP_INSTANCE_ID(input) unity_StereoEyeIndex = input.instanceID & 1;
#define UNITY_TRANSFER_INSTANCE_ID(input, output) output.instanceID = input.instanceID
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output) output.stereoTargetEyeIndex = unity_StereoEyeIndex
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_FOG_COORDS(index) float fogCoord : TEXCOORD##index;
#define UNITY_TRANSFER_FOG(output, position) output.fogCoord = position.z
#define UNITY_APPLY_FOG(coordinate, color) color.rgb = lerp(unity_FogColor.rgb, color.rgb, saturate(coordinate))
`;

const withGlslang = spawnSync('glslangValidator', ['--version']).error ? test.skip : test;

withGlslang('every stage compiles under every set of keywords', () => {
  const box = sandbox({ 'static.hlsl': program, 'UnityCG.cginc': UNITY_INCLUDE });
  const keywords = [...program.matchAll(/#pragma shader_feature_local (\w+)/g)].map(([, keyword]) => keyword);
  const stages = [...program.matchAll(/#pragma (vert|geom|frag)\w+ (\w+)/g)];
  assert.equal([keywords.length, stages.length], [3, 3]);
  for (let chosen = 0; chosen < 2 ** keywords.length; chosen++) {
    const defines = keywords.filter((_, bit) => (chosen >> bit) & 1).map((keyword) => `-D${keyword}`);
    for (const [, stage, entry] of stages) {
      const args = ['-D', '-V', '-S', stage, '-e', entry, ...defines, '-o', 'out.spv', 'static.hlsl'];
      const { status, stdout } = spawnSync('glslangValidator', args, { cwd: box.path(), encoding: 'utf8' });
      assert.is(status, 0, `${stage} ${defines}: ${stdout}`);
      assert.not.match(stdout, /warning|error/i, stdout);
    }
  }
});

test('it includes nothing but Unity itself, and nothing in it moves', () => {
  assert.equal(program.match(/#include .*/g), ['#include "UnityCG.cginc"']);
  assert.not.match(program, /_Time/);
});

test.run();
