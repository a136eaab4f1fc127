export { inflate } from './inflate';
export { inflateZlib } from './zlib';
