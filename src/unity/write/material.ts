import type { Color } from '../../data/model/color.ts';
import {
  FILE_HEADER,
  formatFloat,
  formatList,
  formatName,
  formatReference,
  MAIN_FILE_IDS,
  OBJECT_PREFIX,
  type Reference,
} from './syntax.ts';

/** Plain JSON, so that it can be remembered as the base of the next merge. */
export interface Material {
  name: string;
  shader: Reference;
  keywords: string[];
  /** -1 for the shader's own. */
  renderQueue: number;
  textures: Record<string, Reference | null>;
  floats: Record<string, number>;
  colors: Record<string, Color>;
  /** What it draws, for an output that must tell its materials apart from run to run. It is not written. */
  identity?: unknown;
}

export function formatColor(color: Color): string {
  const [red, green, blue, alpha] = color.map(formatFloat);
  return `{r: ${red}, g: ${green}, b: ${blue}, a: ${alpha}}`;
}

/** What follows the colon of a texture property. */
export function formatTextureSlot(texture: Reference | null): string {
  return `
        m_Texture: ${formatReference(texture)}
        m_Scale: {x: 1, y: 1}
        m_Offset: {x: 0, y: 0}`;
}

function formatProperties<Value>(properties: Record<string, Value>, format: (value: Value) => string): string {
  const names = Object.keys(properties).sort();
  return formatList(
    names.map((name) => `${name}:${format(properties[name])}`),
    '    ',
  );
}

export function encodeMaterial(material: Material): string {
  return `${FILE_HEADER}--- !u!21 &${MAIN_FILE_IDS.material}
Material:
  serializedVersion: 8
${OBJECT_PREFIX}
  m_Name: ${formatName(material.name)}
  m_Shader: ${formatReference(material.shader)}
  m_Parent: {fileID: 0}
  m_ModifiedSerializedProperties: 0
  m_ValidKeywords:${formatList(material.keywords.toSorted(), '  ')}
  m_InvalidKeywords: []
  m_LightmapFlags: 4
  m_EnableInstancingVariants: 0
  m_DoubleSidedGI: 0
  m_CustomRenderQueue: ${material.renderQueue}
  stringTagMap: {}
  disabledShaderPasses: []
  m_LockedProperties: 
  m_SavedProperties:
    serializedVersion: 3
    m_TexEnvs:${formatProperties(material.textures, formatTextureSlot)}
    m_Ints: []
    m_Floats:${formatProperties(material.floats, (value) => ` ${formatFloat(value)}`)}
    m_Colors:${formatProperties(material.colors, (color) => ` ${formatColor(color)}`)}
  m_BuildTextureStacks: []
`;
}
