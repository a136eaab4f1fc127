import type { Arena } from '../../kernels/arena.ts';
import type { MeshCodecKernels } from '../../kernels/mesh-codecs.ts';
import { hexOf, listOf, mapOf, numberOf, type UnityMap } from '../unity-yaml/values.ts';
import { damagedMesh } from './mesh.ts';

const CHANNELS = { position: 0, normal: 1, tangent: 2, color: 3, uv0: 4, uv1: 5, weights: 12, bones: 13 };
/** Unity 2017 and earlier list six or eight channels, in this order, with the tangent last. */
const OLD_CHANNELS = ['position', 'normal', 'color', 'uv0', 'uv1'];
/** The size of one component, by VertexAttributeFormat. */
const FORMAT_BYTES = [4, 2, 1, 1, 2, 2, 1, 1, 2, 2, 4, 4];
const UNORM8 = 2;
const STREAMS = 4;

type ChannelName = keyof typeof CHANNELS;

interface Channel {
  stream: number;
  offset: number;
  format: number;
  dimension: number;
}

export const wholeNumberOf = (field: UnityMap[string]): number => numberOf(field) >>> 0;

/** A byte array, decoded into `arena`, which needs room for its digits. */
export function decodeHex(arena: Arena<MeshCodecKernels>, digits: Buffer): Uint8Array {
  const bytes = arena.allocate(Uint8Array, Math.ceil(digits.length / 32) * 32);
  bytes.fill('0'.charCodeAt(0), digits.length).set(digits);
  if (!arena.kernels.decodeHex(bytes.byteOffset, bytes.length) || digits.length % 2 !== 0) {
    throw damagedMesh('its data is not in pairs of hex digits');
  }
  return bytes.subarray(0, digits.length / 2);
}

function readLayout(fields: UnityMap, meshVersion: number): Channel {
  let format = wholeNumberOf(fields.format);
  let dimension = wholeNumberOf(fields.dimension) & 15;
  if (meshVersion < 10) {
    // Before Unity 2019, colours had a format of their own, and Unity 4 counted one as one component.
    if (format === UNORM8 && dimension === 1) dimension = 4;
    if (format > UNORM8) format--;
  }
  const stream = wholeNumberOf(fields.stream);
  if (format >= FORMAT_BYTES.length || stream >= STREAMS) throw damagedMesh('a vertex channel has an unknown format');
  return { stream, offset: wholeNumberOf(fields.offset), format, dimension };
}

/** The `m_VertexData` of a Mesh. */
export class VertexData {
  readonly count: number;
  readonly #bytes: Uint8Array;
  readonly #channels: Channel[];
  readonly #streams: { start: number; stride: number }[] = [];

  /** The arena needs room for the digits, and 16 bytes a vertex. */
  constructor(
    private readonly arena: Arena<MeshCodecKernels>,
    fields: UnityMap,
    meshVersion: number,
  ) {
    this.count = wholeNumberOf(fields.m_VertexCount);
    this.#bytes = decodeHex(arena, hexOf(fields._typelessdata));
    this.#channels = listOf(fields.m_Channels).map((channel) => readLayout(mapOf(channel), meshVersion));
    let end = 0;
    for (let stream = 0; stream < STREAMS; stream++) {
      const stride = this.#channels
        .filter((channel) => channel.stream === stream && channel.dimension > 0)
        .reduce((most, { offset, format, dimension }) => Math.max(most, offset + FORMAT_BYTES[format] * dimension), 0);
      const start = Math.ceil(end / 16) * 16;
      this.#streams.push({ start, stride: Math.ceil(stride / 4) * 4 });
      if (stride > 0) end = start + this.count * this.#streams[stream].stride;
    }
    if (end > this.#bytes.length || this.count > end) throw damagedMesh('its vertex data is cut short');
  }

  /** `width` floats a vertex, or undefined if the mesh lacks the channel. */
  read(name: ChannelName, width: number): Float32Array | undefined {
    const channel: Channel | undefined = this.#channels[this.#placeOf(name)];
    if (!channel?.dimension) return undefined;
    const { start, stride } = this.#streams[channel.stream];
    using _scope = this.arena.scope();
    const floats = this.arena.allocate(Float32Array, this.count * width);
    const first = this.#bytes.byteOffset + start + channel.offset;
    this.arena.kernels.readChannel(
      first,
      stride,
      this.count,
      channel.format,
      channel.dimension,
      floats.byteOffset,
      width,
    );
    return floats.slice();
  }

  #placeOf(name: ChannelName): number {
    if (this.#channels.length > 8) return CHANNELS[name];
    return name === 'tangent' ? this.#channels.length - 1 : OLD_CHANNELS.indexOf(name);
  }
}
