export const PLATFORMS = ['pc', 'quest'] as const;
export type Platform = (typeof PLATFORMS)[number];

export const LOOKS = ['gaussian', 'swatch'] as const;
export type Look = (typeof LOOKS)[number];
