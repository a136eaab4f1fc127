export { selectRows } from '../common/splat-rows';
export { findMembers, measureSpots } from './members';
export { lookFromEnds } from './sides';
export { describeRows } from './spots';
