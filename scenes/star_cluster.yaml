name: Star cluster
description: 10,000 stars in equilibrium, each on its own path through the cluster.
dt: 0.02
duration: 20
seed: 1
systems:
  - gravity: {softening: 0.05}
camera: {distance: 9}
visuals: {grid: false, exposure: 1.7, glow: 1.5}
bodies:
  - name: cluster
    generate: {plummer: {count: 10000, mass: 1, scale: 1}}
