export type { BakedOrder } from '../data/splat/baked-order.ts';
