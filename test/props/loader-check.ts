import * as assert from 'uvu/assert';
import { openGlb } from './support.ts';

const BYTES_A_TEXEL = { BC7: 1, DXT5: 1, RGBA8: 4 };

/** Fails on anything that vrchat-glb-loader 1.2's GLBLoader.cs would refuse, skip or get wrong. */
export function assertLoaderReads(bytes) {
  assert.equal([bytes.toString('latin1', 0, 4), bytes.readUInt32LE(8)], ['glTF', bytes.length]);
  assert.is(bytes.toString('latin1', 24 + bytes.readUInt32LE(12), 28 + bytes.readUInt32LE(12)), 'BIN\0');
  assert.ok(bytes.length <= 100e6);
  const glb = openGlb(bytes);
  const { json, view, values, primitives } = glb;
  assert.type(json.asset.version, 'string');
  assert.not(json.skins || json.animations, 'it has no bones');
  assert.ok(json.accessors.every(({ bufferView, sparse }) => bufferView >= 0 && !sparse));
  for (const { attributes, indices, targets, mode } of primitives) {
    assert.not(targets || mode);
    assert.ok(Object.keys(attributes).every((name) => /^(POSITION|NORMAL|TEXCOORD_\d)$/.test(name)));
    assert.ok(Object.values(attributes).every((accessor) => json.accessors[accessor].componentType === 5126));
    assert.ok([5123, 5125].includes(json.accessors[indices].componentType));
    // It takes 32-bit indices by the number of indices, and not of vertices.
    const { count } = json.accessors[attributes.POSITION];
    assert.ok(count <= 65535 || json.accessors[indices].count > 65535);
    assert.ok(values(indices).every((vertex) => vertex < count));
  }
  for (const { bufferView, extensions } of json.images ?? []) {
    const { width, height, format } = extensions.EXT_voyage_exporter;
    assert.ok(height > 1 && (format === 'RGBA8' || (width | height) % 4 === 0));
    assert.is(view(bufferView).length, width * height * BYTES_A_TEXEL[format]);
  }
  for (const {
    pbrMetallicRoughness: surface,
    alphaMode,
    normalTexture,
    emissiveTexture,
    doubleSided,
    extensions,
  } of json.materials ?? []) {
    assert.ok(surface.baseColorFactor[3] === 1 || alphaMode === 'BLEND', 'it would be blended');
    assert.not(doubleSided || surface.metallicRoughnessTexture);
    const toon = extensions?.VRMC_materials_mtoon ?? {};
    assert.is.not(toon.transparentWithZWrite, true, 'it heeds only a number');
    const numbers = [normalTexture, toon.outlineWidthMultiplyTexture];
    const colors = [surface.baseColorTexture, emissiveTexture, toon.shadeMultiplyTexture, toon.matcapTexture];
    for (const info of [...colors, ...numbers].filter(Boolean)) {
      assert.not(info.texCoord || info.extensions, 'it reads only the first UVs, and misapplies a transform');
      const { linear } = json.images[json.textures[info.index].source].extensions.EXT_voyage_exporter;
      assert.is(linear, numbers.includes(info));
    }
  }
  return glb;
}
