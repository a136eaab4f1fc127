import type { GLTF } from '@gltf-transform/core';
import { ByteWriter } from '../../formats/byte-writer.ts';
import { decodeFbx } from '../../formats/fbx/index.ts';
import { encodeGlb } from '../../formats/glb/encode.ts';
import { openDocument } from '../../formats/gltf/document.ts';
import { BONES } from './avatar/figure.ts';
import { type SampleAvatarOptions, sampleAvatarFbx } from './avatar.ts';

const VOWELS = { aa: 'vrc.v_aa', ih: 'vrc.v_ih', ou: 'vrc.v_ou', ee: 'vrc.v_e', oh: 'vrc.v_oh' };

/** A face keeps its light nearly all round, as toon faces do. */
function toon({ name, pbrMetallicRoughness: base }: GLTF.IMaterial): GLTF.IMaterial {
  const isFace = name === 'Face';
  const mtoon = {
    specVersion: '1.0',
    shadeColorFactor: isFace ? [0.95, 0.72, 0.7] : [0.62, 0.55, 0.75],
    shadeMultiplyTexture: base?.baseColorTexture,
    shadingShiftFactor: isFace ? 0.5 : -0.25,
    shadingToonyFactor: 0.94,
    parametricRimColorFactor: isFace ? [0, 0, 0] : [0.16, 0.13, 0.12],
    parametricRimFresnelPowerFactor: 5,
    outlineWidthMode: 'worldCoordinates',
    outlineWidthFactor: 0.004,
    outlineColorFactor: [0.06, 0.025, 0.06],
    outlineLightingMixFactor: 0,
  };
  return {
    name,
    pbrMetallicRoughness: { baseColorTexture: base?.baseColorTexture, metallicFactor: 0 },
    extensions: { VRMC_materials_mtoon: mtoon },
  };
}

function vrmOf({ nodes = [], meshes = [] }: GLTF.IGLTF): object {
  const nodeNamed = (name: string): number => nodes.findIndex((node) => node.name === name);
  const bones = BONES.filter(({ name }) => name !== 'Tail').map(({ name }) => [
    name[0].toLowerCase() + name.slice(1),
    { node: nodeNamed(name) },
  ]);
  const node = nodeNamed('Face');
  const shapes = (meshes[nodes[node].mesh ?? 0].extras?.targetNames ?? []) as string[];
  const presets = Object.entries(VOWELS)
    .filter(([, shape]) => shapes.includes(shape))
    .map(([preset, shape]) => [preset, { morphTargetBinds: [{ node, index: shapes.indexOf(shape), weight: 1 }] }]);
  return {
    specVersion: '1.0',
    meta: {
      name: 'Kiln Cat',
      authors: ['vrkiln'],
      licenseUrl: 'https://vrm.dev/licenses/1.0/',
      avatarPermission: 'everyone',
      commercialUsage: 'corporation',
      creditNotation: 'unnecessary',
      allowRedistribution: true,
      modification: 'allowModificationRedistribution',
    },
    humanoid: { humanBones: Object.fromEntries(bones) },
    expressions: { preset: Object.fromEntries(presets) },
  };
}

/** The sample figure as a VRM 1.0, with MToon's shading and outlines. */
export async function sampleAvatarVrm(options: SampleAvatarOptions = {}): Promise<Uint8Array> {
  const glb = Buffer.from(encodeGlb(decodeFbx(await sampleAvatarFbx(options))));
  const { json, binary = Buffer.alloc(0) } = openDocument(glb);
  const text = JSON.stringify({
    ...json,
    materials: json.materials?.map(toon),
    extensionsUsed: ['VRMC_vrm', 'VRMC_materials_mtoon'],
    extensions: { VRMC_vrm: vrmOf(json) },
  });
  const padded = text + ' '.repeat(-text.length & 3);
  const chunks = new ByteWriter()
    .int32(padded.length)
    .text(`JSON${padded}`)
    .int32(binary.length)
    .text('BIN\0')
    .array(binary);
  return new ByteWriter()
    .text('glTF')
    .int32(2, 12 + chunks.length)
    .append(chunks)
    .finish();
}
