name: Swarm
description: A hundred random masses round a sun. They scatter, and now and then two merge.
dt: 0.01
duration: 30
seed: 3
recenter: true
systems:
  - gravity: {softening: 0.02}
camera: {distance: 27, target: [0, -1.5]}
bodies:
  - {name: Sun, kind: star, mass: 100, radius: 0.6, render: {color: "#ffe2a0"}}
  - name: swarm
    generate:
      disk: {count: 100, around: Sun, distance: [3, 12], body_mass: [0.001, 0.02], random_speed: [0, 0.6]}
    kind: planet
    density: 4
    trail: {length: 120}
