name: Bouncing swarm
description: 150 elastic balls fall together, bounce apart, and settle into a gas that its own gravity holds.
dt: 0.01
duration: 30
seed: 1
recenter: true
systems:
  - collision: {mode: bounce}
  - boundary: {size: 8}
camera: {distance: 16}
visuals: {grid: false}
bodies:
  - name: balls
    generate: {cloud: {count: 150, distance: [0, 5], body_mass: [0.01, 0.15], random_speed: [0, 0.8]}}
    kind: planet
    density: 2
    trail: {length: 40}
