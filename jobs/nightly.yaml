# A splat library that is rebuilt every night. Only what changed is built. From cron:
#   0 3 * * *  vrkiln run /path/to/nightly.yaml --prune --memory 8GB
# It runs on the samples from "npm start". Point "splats" at your captures, and "out" into your Unity project.
out: ../out/nightly # such as MyWorld/Assets/Splats
namespace: my-world

jobs:
  library:
    splats: ../samples/captures/**/*.{ply,spz,sog,splat,ksplat}
    removeFloaters: true
    budget: 80MB
    outputs:
      vrchat: { maxDownload: 20MB }
      sog: {} # for web viewers
      png: { width: 512, height: 512 }
    overrides:
      ../samples/captures/bonsai.ply:
        rotate: [0, 90, 0]
        outputs:
          vrchat: { collider: true }
