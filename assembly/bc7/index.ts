export { encodeBlockRow } from './blocks';
