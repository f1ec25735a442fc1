name: Accretion rings
description: 36 particles in three rings round a black hole. The inner ring laps the outer ones.
dt: 0.01
duration: 30
systems:
  - lensing
camera: {distance: 19, elevation: 22}
visuals: {labels: false}
bodies:
  - {name: Hole, mass: 100, black_hole: {spin: 0.9, horizon: 0.4}, trail: false}
  - name: inner ring
    generate: {ring: {count: 12, around: Hole, distance: 4}}
    render: {color: "#bfe0ff"}
    trail: {length: 40}
  - name: middle ring
    generate: {ring: {count: 12, around: Hole, distance: 6.5, i: 6}}
    render: {color: "#ffd080"}
    trail: {length: 80}
  - name: outer ring
    generate: {ring: {count: 12, around: Hole, distance: 9, i: 10, node: 120}}
    render: {color: "#ff7850"}
    trail: {length: 130}
