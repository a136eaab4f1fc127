export { expandRuns } from './expand-runs';
export { halve } from './halve';
export { convertRow, reduceRow } from './reduce-row';
