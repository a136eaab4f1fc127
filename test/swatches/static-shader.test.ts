import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { sandbox } from '../support/sandbox.ts';

const shader = readFileSync(new URL('../../src/capture/slapsplat/static.shader', import.meta.url), 'utf8');
const [, common] = /CGINCLUDE(.*?)ENDCG/s.exec(shader);
const passes = Object.fromEntries(
  [...shader.matchAll(/"LightMode" = "(\w+)".*?CGPROGRAM(.*?)ENDCG/gs)].map(([, mode, own]) => [mode, common + own]),
);

/** Stands in for what the shader uses of Unity's include, with instancing, stereo and fog all on. */
const UNITY_INCLUDE = `
float4x4 unity_ObjectToWorld, unity_WorldToObject, UNITY_MATRIX_P, UNITY_MATRIX_VP, UNITY_MATRIX_IT_MV, UNITY_MATRIX_I_V;
float4 unity_FogColor, unity_LightShadowBias, unity_SHAr;
static uint unity_StereoEyeIndex;
float4 UnityObjectToClipPos(float3 at) { return mul(UNITY_MATRIX_VP, mul(unity_ObjectToWorld, float4(at, 1))); }
float4 UnityApplyLinearShadowBias(float4 at) { at.z += unity_LightShadowBias.x / at.w; return at; }
float3 ShadeSH9(float4 normal) { return dot(unity_SHAr, normal); }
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

const hasTools = ['glslangValidator', 'spirv-val'].every((tool) => !spawnSync(tool, ['--version']).error);

(hasTools ? test : test.skip)(
  'every stage of each pass compiles to valid SPIR-V, with each keyword and with all',
  () => {
    assert.equal(Object.keys(passes), ['ForwardBase', 'ShadowCaster']);
    for (const program of Object.values(passes)) {
      const box = sandbox({ 'static.hlsl': program, 'UnityCG.cginc': UNITY_INCLUDE });
      const run = (tool, ...args) => {
        const { status, stdout, stderr } = spawnSync(tool, args, { cwd: box.path(), encoding: 'utf8' });
        assert.is(status, 0, `${tool} ${args}: ${stdout}${stderr}`);
        assert.not.match(stdout, /warning|error/i, stdout);
      };
      const keywords = [...program.matchAll(/#pragma shader_feature_local (\w+)/g)].map(
        ([, keyword]) => `-D${keyword}`,
      );
      const stages = [...program.matchAll(/#pragma (vert|geom|frag)\w+ (\w+)/g)];
      assert.is(stages.length, 3);
      for (const defines of [[], ...keywords.map((keyword) => [keyword]), keywords]) {
        for (const [, stage, entry] of stages) {
          run('glslangValidator', '-D', '-V', '-S', stage, '-e', entry, ...defines, '-o', 'out.spv', 'static.hlsl');
          run('spirv-val', 'out.spv');
        }
      }
    }
  },
);

test('it includes nothing but Unity itself, nothing in it moves, and only _Lit reads the light', () => {
  assert.equal(shader.match(/#include .*/g), ['#include "UnityCG.cginc"']);
  assert.not.match(shader, /_Time/);
  assert.not.match(shader.replace(/#ifdef _Lit.*?#else/s, ''), /_LightColor0\./);
});

test.run();
