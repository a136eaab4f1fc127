export { encodeHex } from '../common/hex';
