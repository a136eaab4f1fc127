import { release } from 'node:os';
import { messageOf } from '../../core/errors.ts';
import { missingLibrary } from '../../core/native.ts';

/** Dawn is built for macOS 15, whose kernel is Darwin 24, and for glibc 2.34. */
const [LEAST_DARWIN, LEAST_GLIBC] = [24, '2.34'];
const OLD_MAC = 'Pictures need macOS 15 or later. Update macOS; outputs that draw nothing work without.';

const isOldMac = (): boolean => process.platform === 'darwin' && Number.parseInt(release(), 10) < LEAST_DARWIN;

/** What to do about a GPU process that keeps crashing. */
export function crashRemedy(): string {
  if (process.platform !== 'darwin') return 'Update the graphics driver, or set VRKILN_ADAPTER=software.';
  return isOldMac() ? OLD_MAC : 'Close other programs that use the GPU, or update macOS.';
}

/** What to do when there is no adapter of the kind that VRKILN_ADAPTER asks for. */
export function adapterRemedy(choice: string): string {
  if (process.platform === 'linux') {
    return 'For a software adapter install libegl1, libegl-mesa0, libgles2 and libgl1-mesa-dri (Debian, Ubuntu), or mesa-libEGL, libglvnd-gles and mesa-dri-drivers (Fedora).';
  }
  if (choice === 'swiftshader') return 'That is for Linux alone. Leave VRKILN_ADAPTER unset.';
  if (process.platform !== 'darwin') return 'Update the graphics driver and Windows.';
  if (choice === 'software') return 'macOS has no software adapter. Leave VRKILN_ADAPTER unset.';
  return isOldMac() ? OLD_MAC : 'It must be a GPU with Metal, which some virtual machines lack.';
}

/** Says what the system lacks, given the error with which the webgpu package failed to load. */
export function whyDawnFails(error: unknown): string {
  if (isOldMac()) return OLD_MAC;
  if (process.platform === 'linux') {
    const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
    const glibc = header.glibcVersionRuntime;
    const isOld = !glibc || glibc.localeCompare(LEAST_GLIBC, 'en', { numeric: true }) < 0;
    if (isOld || /version `(GLIBC|CXXABI)/.test(messageOf(error))) {
      const own = isOld ? `has ${glibc ? `glibc ${glibc}` : 'another C library'}` : 'has older libraries';
      return `Pictures need glibc ${LEAST_GLIBC} or later and its libstdc++, and this system ${own}. Use Debian 12, Ubuntu 22.04 or later, or a container of one.`;
    }
  }
  return missingLibrary('The WebGPU library', error).message;
}
