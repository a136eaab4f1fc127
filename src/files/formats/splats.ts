import { dotSplat } from '../../formats/dot-splat/descriptor.ts';
import { gltfSplats } from '../../formats/gltf-splats/descriptor.ts';
import { ksplat } from '../../formats/ksplat/descriptor.ts';
import { ply } from '../../formats/ply/descriptor.ts';
import { slapsplat } from '../../formats/slapsplat/descriptor.ts';
import { sog } from '../../formats/sog/descriptor.ts';
import { spz } from '../../formats/spz/descriptor.ts';
import { vrchat } from '../../formats/vrchat/descriptor.ts';

export const SPLAT_FORMATS = [ply, spz, gltfSplats, vrchat, slapsplat, sog, ksplat, dotSplat];
