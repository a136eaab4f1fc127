import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cached } from '../../core/cached.ts';
import { AssetError } from '../../core/errors.ts';
import { ADAPTER_OPTIONS } from '../renderer.ts';
import { adapterRemedy, whyDawnFails } from './remedies.ts';

const SWIFTSHADER_MANIFESTS = [
  '/usr/lib/chromium/vk_swiftshader_icd.json',
  '/usr/lib64/chromium-browser/vk_swiftshader_icd.json',
  '/opt/google/chrome/vk_swiftshader_icd.json',
];
const SOFTWARE_NAMES = /llvmpipe|softpipe|swiftshader|basic.render/i;
/** Lazy, and kept after it is closed. Node has no name for the second flag. */
const RTLD_LAZY_NODELETE = 0x1001;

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
/** Direct3D gives nothing for `forceFallbackAdapter`, but lists its software adapter by name. Metal has none. */
const fallback: Source = (dawn) =>
  process.platform === 'win32' ? ask(dawn, ['adapter=Basic Render']) : ask(dawn, [], { forceFallbackAdapter: true });

/** Dawn asks for the Vulkan loader by name, and so gets one that is already in the process. */
function preloadVulkan(folder: string): void {
  try {
    process.dlopen({ exports: {} }, join(folder, 'libvulkan.so.1'), RTLD_LAZY_NODELETE);
  } catch {
    // It is no Node addon, so this always throws. Where the browser has no loader, the system's may do.
  }
}

const swiftShader: Source = async (dawn) => {
  const manifest = SWIFTSHADER_MANIFESTS.find((path) => existsSync(path));
  if (!manifest) return null;
  process.env.VK_ICD_FILENAMES = manifest;
  preloadVulkan(dirname(manifest));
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
    throw new AssetError('no-adapter', whyDawnFails(error));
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
  throw new AssetError(
    'no-adapter',
    `Pictures need a WebGPU adapter, and none was found${setting}. ${adapterRemedy(choice)}`,
  );
}
