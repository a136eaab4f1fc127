import type { Color, Material } from './model.ts';

const [DARK, GREY] = [0.01, 0.5];

/** The colour of a material with no texture. 3ds Max and Maya leave black under one, which would show only a silhouette. */
export function flatColorOf({ color, flatColor }: Pick<Material, 'color' | 'flatColor'>): Color {
  if (!flatColor) return color;
  return Math.max(...flatColor.slice(0, 3)) > DARK ? flatColor : [GREY, GREY, GREY, flatColor[3]];
}
