import type { Material } from './model.ts';

/** Whether its own alpha hides all of it, whatever its texture holds. */
export const isInvisible = ({ alphaMode, colour, alphaCutoff = 0.5 }: Material): boolean =>
  (alphaMode === 'blend' && colour[3] < 0.01) || (alphaMode === 'mask' && colour[3] < alphaCutoff);
