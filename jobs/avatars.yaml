# A catalogue of avatars: a portrait and a turntable of each, a spreadsheet of their ranks, and an atlas for a world.
# It runs on the samples from "npm start". Point "models" at your own folder.
out: ../out/avatars

defaults:
  turntable: { width: 300, height: 400 }

jobs:
  portraits:
    models:
      - ../samples/avatars/**/*.{fbx,vrm,glb,unitypackage,zip}
      - "!../samples/avatars/**/old/**"
    outputs: [portrait, turntable, csv, atlas]
    overrides:
      ../samples/avatars/mika.fbx:
        outputs:
          portrait: { frame: body, background: transparent }

  in-the-world:
    models: ../samples/avatars/**/*.{fbx,vrm,glb}
    world: ../samples/Island
    pose: relaxed
    outputs:
      png: { width: 960, height: 720 }
