name: Planet formation
description: 3,000 planetesimals round a young star merge into planets. Their sizes are exaggerated, to hurry it along.
dt: 0.02
duration: 200
seed: 1
recenter: true
systems:
  - gravity: {softening: 0.01}
camera: {distance: 5.4, elevation: 35, target: [0, -0.4]}
visuals: {grid: false}
bodies:
  - {name: Star, kind: star, mass: 1, radius: 0.12, render: {color: "#ffe2a0"}, trail: false}
  - name: planetesimals
    generate:
      disk: {count: 3000, around: Star, distance: [0.8, 2.4], mass: 0.001, aspect_ratio: 0.01, random_speed: [0, 0.02]}
    kind: planet
    radius: 0.007
    render: {color: "#d8a878"}
