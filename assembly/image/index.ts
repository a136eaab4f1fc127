export { expandRuns } from './expand-runs';
export { convertRow, reduceRow } from './reduce-row';
