export { decodeFbx } from './formats/fbx/index.ts';
export { decodeObj } from './formats/obj/index.ts';
export type { Model } from './model/model.ts';
export { decodeSplats, encodeSplats, type Splats } from './splat/codecs.ts';
