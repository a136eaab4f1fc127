import type { AssetData, UnityAsset } from './asset.ts';
import { FILE_HEADER, formatName, MAIN_FILE_IDS, NO_STREAM_DATA, OBJECT_PREFIX } from './syntax.ts';

const FORMATS = {
  RGB24: { id: 3, pixelBytes: 3 },
  RGBA32: { id: 4, pixelBytes: 4 },
  RFloat: { id: 18, pixelBytes: 4 },
  RGBAFloat: { id: 20, pixelBytes: 16 },
} as const;

export interface DataTexture {
  name: string;
  width: number;
  height: number;
  format: keyof typeof FORMATS;
  /** Rows from bottom to top, with no padding. */
  data: AssetData;
  /** It is sRGB and filtered, as an imported PNG is. */
  isPicture?: boolean;
}

/** A Texture2D without mipmaps. Unless it is a picture, a shader reads it as it is stored. */
export function textureAsset({ name, width, height, format, data, isPicture = false }: DataTexture): UnityAsset {
  const { id, pixelBytes } = FORMATS[format];
  const size = width * height * pixelBytes;
  if (data.byteLength !== size) throw new Error(`A ${size}-byte texture was given ${data.byteLength} bytes.`);
  const head = `${FILE_HEADER}--- !u!28 &${MAIN_FILE_IDS.texture}
Texture2D:
${OBJECT_PREFIX}
  m_Name: ${formatName(name)}
  m_ImageContentsHash:
    serializedVersion: 2
    Hash: 00000000000000000000000000000000
  m_ForcedFallbackFormat: 4
  m_DownscaleFallback: 0
  m_IsAlphaChannelOptional: 0
  serializedVersion: 2
  m_Width: ${width}
  m_Height: ${height}
  m_CompleteImageSize: ${size}
  m_MipsStripped: 0
  m_TextureFormat: ${id}
  m_MipCount: 1
  m_IsReadable: 0
  m_IsPreProcessed: 0
  m_IgnoreMipmapLimit: 0
  m_MipmapLimitGroupName: 
  m_StreamingMipmaps: 0
  m_StreamingMipmapsPriority: 0
  m_VTOnly: 0
  m_AlphaIsTransparency: 0
  m_ImageCount: 1
  m_TextureDimension: 2
  m_TextureSettings:
    serializedVersion: 2
    m_FilterMode: ${Number(isPicture)}
    m_Aniso: 1
    m_MipBias: 0
    m_WrapU: 1
    m_WrapV: 1
    m_WrapW: 1
  m_LightmapFormat: 0
  m_ColorSpace: ${Number(isPicture)}
  m_PlatformBlob: 
  image data: ${size}
  _typelessdata: `;
  return { type: 'texture', parts: [head, data, `\n${NO_STREAM_DATA}`] };
}
