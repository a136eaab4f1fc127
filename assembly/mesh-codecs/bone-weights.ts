/**
 * Each vertex's four heaviest bones, heaviest first and summing to 1, as Unity's BoneWeight: four indices,
 * then four weights. Joints that share a bone add up, and a vertex with no weight follows `looseBone`.
 */
export function keepFourWeights(
  offsets: usize,
  joints: usize,
  weights: usize,
  vertices: usize,
  boneOfJoint: usize,
  jointCount: u32,
  looseBone: u32,
  kept: usize,
): void {
  for (let end = kept + vertices * 32; kept < end; kept += 32, offsets += 4) {
    v128.store(kept, i32x4.splat(0));
    v128.store(kept, i32x4.splat(0), 16);
    for (let entry = load<u32>(offsets); entry < load<u32>(offsets, 4); entry++) {
      let weight = load<f32>(weights + entry * 4);
      if (!(weight > 0 && weight < 1e30)) continue;
      const joint = load<u32>(joints + entry * 4);
      const bone = joint < jointCount ? load<u32>(boneOfJoint + joint * 4) : looseBone;
      let slot = kept;
      while (slot < kept + 12 && load<f32>(slot, 16) > 0 && load<u32>(slot) !== bone) slot += 4;
      if (load<u32>(slot) === bone) weight += load<f32>(slot, 16);
      else if (weight <= load<f32>(slot, 16)) continue;
      for (; slot > kept && load<f32>(slot - 4, 16) < weight; slot -= 4) {
        store<u32>(slot, load<u32>(slot - 4));
        store<f32>(slot, load<f32>(slot - 4, 16), 16);
      }
      store<u32>(slot, bone);
      store<f32>(slot, weight, 16);
    }
    const total = load<f32>(kept, 16) + load<f32>(kept, 20) + load<f32>(kept, 24) + load<f32>(kept, 28);
    if (total > 0) {
      v128.store(kept, f32x4.div(v128.load(kept, 16), f32x4.splat(total)), 16);
    } else {
      store<u32>(kept, looseBone);
      store<f32>(kept, 1, 16);
    }
  }
}
