import { existsSync } from 'node:fs';
import { AssetError, messageOf } from '../core/errors.ts';

const SWIFTSHADER_MANIFESTS = [
  '/usr/lib/chromium/vk_swiftshader_icd.json',
  '/usr/lib64/chromium-browser/vk_swiftshader_icd.json',
  '/opt/google/chrome/vk_swiftshader_icd.json',
];
const REQUEST: GPURequestAdapterOptions = { featureLevel: 'compatibility', powerPreference: 'high-performance' };
const SOFTWARE_NAMES = /llvmpipe|softpipe|swiftshader|basic render/i;
const REMEDY =
  process.platform === 'linux'
    ? 'For a software adapter install libegl1, libegl-mesa0, libgles2 and libgl1-mesa-dri (Debian, Ubuntu), or mesa-libEGL, libglvnd-gles and mesa-dri-drivers (Fedora).'
    : 'Update the graphics driver.';

type Dawn = typeof import('webgpu');

/** Dawn crashes once an instance has been collected. */
const instances: GPU[] = [];

function ask(dawn: Dawn, flags: string[], options: GPURequestAdapterOptions = {}): Promise<GPUAdapter | null> {
  const instance = dawn.create(flags);
  instances.push(instance);
  // Dawn rejects, where a browser gives null, when a named backend is missing.
  return instance.requestAdapter({ ...REQUEST, ...options }).catch(() => null);
}

/** Where to look, best first. OpenGL is a GPU that has no Vulkan driver, or else Mesa's llvmpipe. */
const SOURCES = {
  native: (dawn: Dawn) => ask(dawn, process.platform === 'linux' ? ['backend=vulkan'] : []),
  opengl: (dawn: Dawn) => ask(dawn, ['backend=opengles']),
  fallback: (dawn: Dawn) => ask(dawn, [], { forceFallbackAdapter: true }),
  swiftshader: async (dawn: Dawn) => {
    const manifest = SWIFTSHADER_MANIFESTS.find((path) => existsSync(path));
    if (!manifest) return null;
    process.env.VK_ICD_FILENAMES = manifest;
    return ask(dawn, ['backend=vulkan']);
  },
};
const EVERY_SOURCE = Object.values(SOURCES);

/** By the value of VRKILN_ADAPTER. */
const CHOICES = new Map([
  ['auto', EVERY_SOURCE],
  ['hardware', [SOURCES.native, SOURCES.opengl]],
  ['software', EVERY_SOURCE],
  ['swiftshader', [SOURCES.swiftshader]],
  ['none', []],
]);

function isSoftware({ info }: GPUAdapter): boolean {
  return info.isFallbackAdapter || SOFTWARE_NAMES.test(`${info.device} ${info.description}`);
}

export function describe(adapter: GPUAdapter): string {
  const { device, description } = adapter.info;
  return `${device} (${isSoftware(adapter) ? 'software' : 'hardware'}; ${description})`;
}

async function loadDawn(): Promise<Dawn> {
  try {
    const dawn = await import('webgpu');
    Object.assign(globalThis, dawn.globals);
    return dawn;
  } catch (error) {
    throw new AssetError('no-adapter', `The webgpu package does not load on this system: ${messageOf(error)}`);
  }
}

/** The best adapter that VRKILN_ADAPTER allows. */
export async function findAdapter(): Promise<GPUAdapter> {
  const choice = process.env.VRKILN_ADAPTER || 'auto';
  const sources = CHOICES.get(choice);
  if (!sources) {
    throw new AssetError('no-adapter', `VRKILN_ADAPTER is "${choice}". Use one of ${[...CHOICES.keys()].join(', ')}.`);
  }
  for (const source of sources) {
    const adapter = await source(await loadDawn());
    if (adapter && choice !== (isSoftware(adapter) ? 'hardware' : 'software')) return adapter;
  }
  const setting = choice === 'auto' ? '' : ` with VRKILN_ADAPTER=${choice}`;
  throw new AssetError('no-adapter', `Pictures need a WebGPU adapter, and none was found${setting}. ${REMEDY}`);
}
