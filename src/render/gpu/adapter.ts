import { existsSync } from 'node:fs';
import { cached } from '../../core/cached.ts';
import { AssetError, messageOf } from '../../core/errors.ts';
import { ADAPTER_OPTIONS } from '../renderer.ts';

const SWIFTSHADER_MANIFESTS = [
  '/usr/lib/chromium/vk_swiftshader_icd.json',
  '/usr/lib64/chromium-browser/vk_swiftshader_icd.json',
  '/opt/google/chrome/vk_swiftshader_icd.json',
];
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
  return instance.requestAdapter({ ...ADAPTER_OPTIONS, ...options }).catch(() => null);
}

type Source = (dawn: Dawn) => Promise<GPUAdapter | null>;

const native: Source = (dawn) => ask(dawn, process.platform === 'linux' ? ['backend=vulkan'] : []);
/** A GPU that has no Vulkan driver, or else Mesa's llvmpipe. */
const openGl: Source = (dawn) => ask(dawn, ['backend=opengles']);
const fallback: Source = (dawn) => ask(dawn, [], { forceFallbackAdapter: true });
const swiftShader: Source = async (dawn) => {
  const manifest = SWIFTSHADER_MANIFESTS.find((path) => existsSync(path));
  if (!manifest) return null;
  process.env.VK_ICD_FILENAMES = manifest;
  return ask(dawn, ['backend=vulkan']);
};

/** Where to look for each class of adapter, best first, by the value of VRKILN_ADAPTER. */
const HARDWARE = [native, openGl];
const SOFTWARE = [openGl, native, fallback, swiftShader];
const CHOICES = new Map<string, [hardware: Source[], software: Source[]]>([
  ['auto', [HARDWARE, SOFTWARE]],
  ['hardware', [HARDWARE, []]],
  ['software', [[], SOFTWARE]],
  ['swiftshader', [[], [swiftShader]]],
  ['none', [[], []]],
]);

function isSoftware({ info }: GPUAdapter): boolean {
  return info.isFallbackAdapter || SOFTWARE_NAMES.test(`${info.device} ${info.description}`);
}

export function describe(adapter: GPUAdapter): string {
  const { device, description } = adapter.info;
  const name = device.replace(/-+/g, ' ').trim();
  return `${name} (${isSoftware(adapter) ? 'software' : 'hardware'}; ${description})`;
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
  const answers = new Map<Source, Promise<GPUAdapter | null>>();
  const [hardware, software] = sources;
  for (const [position, source] of [...hardware, ...software].entries()) {
    const adapter = await cached(answers, source, async () => source(await loadDawn()));
    if (adapter && isSoftware(adapter) === position >= hardware.length) return adapter;
  }
  const setting = choice === 'auto' ? '' : ` with VRKILN_ADAPTER=${choice}`;
  throw new AssetError('no-adapter', `Pictures need a WebGPU adapter, and none was found${setting}. ${REMEDY}`);
}
