import { dmi } from '../../formats/dmi/descriptor.ts';
import { fbx } from '../../formats/fbx/descriptor.ts';
import { gltf } from '../../formats/gltf/descriptor.ts';
import { obj } from '../../formats/obj/descriptor.ts';
import { meshAsset, unityMesh, unityModel } from '../../formats/unity-mesh/descriptor.ts';

export const MODEL_FORMATS = [fbx, gltf, dmi, unityMesh, unityModel, meshAsset, obj];

/** Models that only their own programs read. */
export const UNREAD_MODEL_EXTENSIONS =
  '.blend .max .ma .mb .c4d .skp .dae .3ds .dxf .spm .st .pmx .pmd .vroid .vrca'.split(' ');
