# A catalogue of avatars: a portrait and a turntable of each, with its estimated rank in the gallery.
# It runs on the samples from "npm start". Point "models" at your own folder.
out: ../out/avatars

defaults:
  png: { width: 600, height: 800 }
  turntable: { width: 300, height: 400 }

jobs:
  portraits:
    models:
      - ../samples/avatars/**/*.{fbx,vrm,glb,unitypackage}
      - "!../samples/avatars/**/old/**"
    outputs: [png, turntable]
    overrides:
      ../samples/avatars/mika.fbx:
        outputs:
          png: { view: front, background: transparent }

  in-the-world:
    models: ../samples/avatars/**/*.{fbx,vrm,glb}
    world: ../samples/Island
    outputs:
      png: { width: 960, height: 720 }
