export const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

export const sum = (values: number[] | Float32Array): number =>
  (values as number[]).reduce((total, value) => total + value, 0);
