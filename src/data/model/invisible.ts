import type { Material } from './model.ts';

/** Whether its own alpha hides all of it, whatever its texture holds. */
export const isInvisible = ({ alphaMode, color, alphaCutoff = 0.5, shading }: Material): boolean =>
  ((alphaMode === 'blend' && color[3] < 0.01) || (alphaMode === 'mask' && color[3] < alphaCutoff)) &&
  !shading?.paint?.some((step) => step.kind === 'alpha' && (step.mode === 'replace' || step.mode === 'add'));

/** Some exporters write opacity backwards. If that would leave nothing to see, every material becomes opaque. */
export function revealIfAllClear(materials: Material[]): void {
  if (materials.some(({ color }) => color[3] !== 0)) return;
  for (const material of materials) {
    material.alphaMode = 'unstated';
    for (const color of [material.color, material.flatColor]) color?.fill(1, 3);
  }
}
