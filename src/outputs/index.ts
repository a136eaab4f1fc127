// One line an output. Its name here is its name in a manifest, and that of its folder.

export { atlas } from './atlas/descriptor.ts';
export { csv } from './csv/descriptor.ts';
export { dmi } from './dmi/descriptor.ts';
export { glb } from './glb/descriptor.ts';
export { ply } from './ply/descriptor.ts';
export { png } from './png/descriptor.ts';
export { portrait } from './portrait/descriptor.ts';
export { quads } from './quads/descriptor.ts';
export { slapsplat } from './slapsplat/descriptor.ts';
export { sog } from './sog/descriptor.ts';
export { splat } from './splat/descriptor.ts';
export { spz } from './spz/descriptor.ts';
export { trail } from './trail/descriptor.ts';
export { turntable } from './turntable/descriptor.ts';
export { unitymesh } from './unitymesh/descriptor.ts';
export { unitymodel } from './unitymodel/descriptor.ts';
export { vrchat } from './vrchat/descriptor.ts';
