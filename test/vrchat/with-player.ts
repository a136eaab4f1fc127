import { openDevice, Player } from './player.ts';
import { hasCompilers } from './shader-lab.ts';

const device = hasCompilers ? await openDevice() : null;

/** Null without glslang, SPIR-V's tools or an adapter. */
export const player = device && new Player(device);

export const withPlayer = (test) => (player ? test : test.skip);
