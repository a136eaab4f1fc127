/**
 * Shaders that projects seldom hold, by the first eight digits of their GUIDs. The SDK's names are exact. The
 * others stand for all of a shader's versions, and for its variants that look alike.
 */
const GUIDS: Record<string, string> = {
  'VRChat/Mobile/Bumped Diffuse': 'f8c1f8ac',
  'VRChat/Mobile/Bumped Mapped Specular': '584dc70f 528d55c4',
  'VRChat/Mobile/Diffuse': '2dcd9e05',
  'VRChat/Mobile/Lightmapped': 'b1f7ecc8',
  'VRChat/Mobile/MatCap Lit': '3ad043b7',
  'VRChat/Mobile/Particles/Additive': '9200bec1',
  'VRChat/Mobile/Particles/Alpha Blended': '8b39b95a',
  'VRChat/Mobile/Particles/Multiply': 'd5b89f0c',
  'VRChat/Mobile/Standard Lite': '0b7113de',
  'VRChat/Mobile/Toon Lit': 'affc81f3',
  'VRChat/Mobile/Toon Standard': 'e765db0a',
  'VRChat/Mobile/Toon Standard (Outline)': '051a0ed2',
  'UniGLTF/UniUnlit': '8c17b56f',
  'VRM/MToon': '1a97144e',
  Poiyomi: `917b3709 c933bce2 231d95ff d0091594 c0aca400 784867d1 5ca92f1e aa7e588e bdbac715 fc2c2d7b 68d4032c 23f6705a
    7845a1ca 3eefd743 18de0e54 7bca35b6 cef5dc16 3210d19a 00a67988 73da03e2 1b58d372 104003ab 21e56665 d1410195
    eda2412a a6839ad7 9444ce77`,
  'Poiyomi Outline': '15135825 9cdbe924 24edb777 034460dc',
  'Poiyomi Fur': '47c38515 e99d2df5',
  'Poiyomi FakeShadow': '5ab467a3',
  lilToon: 'df12117e 3eef4aee',
  lilToonCutout: '85d6126c bbfffd55',
  lilToonCutoutOutline: '3b4aa199 5ba51788',
  lilToonOutlineOnlyCutout: '3b3957e6',
  lilToonFakeShadow: '00795bf5',
  lilToonFur: '55706696 54bc8b41',
  lilToonFurCutout: '544c75f5',
  lilToonFurOnlyTransparent: '33aad051',
  lilToonFurOnlyCutout: '7ec9f85e',
  lilToonFurOnly: 'f8d9dfac',
  lilToonGem: 'a8d94439',
  lilToonOutline: 'efa77a80 c6d605ee',
  lilToonTransparent: 'b269573b 90f83c35 afa1a194 7e398ea5 165365ab 6a77405f',
  lilToonTransparentOutline: '71716888 67ed0252 9b0c2630 7e61dbad 3c79b10c 9cf05406',
  lilToonOutlineOnly: 'fba17785',
  lilToonOverlay: '94274b8e 33e950d0',
  lilToonRefraction: 'dce3f3e2',
  lilToonRefractionBlur: '3fb94a39',
  lilToonOutlineOnlyTransparent: '0c762f24',
  lilToonLite: '381af8ba',
  lilToonLiteCutout: 'b957dce3',
  lilToonLiteCutoutOutline: '8cf5267d',
  lilToonLiteOutline: '583a8800',
  lilToonLiteTransparent: '34c2907e 0e3ece1b 82226adb',
  lilToonLiteTransparentOutline: '701268c0 1c12a370 62df797f',
  lilToonLiteOverlay: 'd28e4b78 dc9ded9f',
  lilToonMulti: '9294844b',
  lilToonMultiFur: '1e50f1bc',
  lilToonMultiGem: '69f861c1',
  lilToonMultiOutline: '51b2dee0',
  lilToonMultiRefraction: 'd7af54cd',
};

const NAMES = new Map(
  Object.entries(GUIDS).flatMap(([name, starts]) => starts.split(/\s+/).map((start) => [start, name] as const)),
);

export const knownShaderName = (guid: string): string | undefined => NAMES.get(guid.slice(0, 8));
