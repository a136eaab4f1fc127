export { selectRows } from '../common/splat-rows';
