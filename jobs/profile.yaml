# Where does the time go? "vrkiln bench jobs/profile.yaml --html profile.html" builds these into a temporary
# folder, and shows time by stage, peak memory, the slowest assets and scaling.
# It runs on the samples from "npm start". Point the jobs at your own assets.
out: ../out/profile

jobs:
  splat-codecs:
    splats: ../samples/captures/*.ply
    outputs:
      slapsplat: { sh: true }
      quads: {}
      spz: {}
      splat: {}

  mesh-codecs:
    models: ../samples/avatars/*.fbx
    outputs: [dmi, unitymesh, unitymodel, glb]

  pictures:
    models: ../samples/avatars/*.fbx
    outputs: [png]
