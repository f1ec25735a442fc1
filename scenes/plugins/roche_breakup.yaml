name: Roche limit
description: A moon dips inside its planet's Roche limit, breaks up, and spreads into a ring. An example plugin.
plugins: [roche_breakup.py]
dt: 0.05
duration: 200
seed: 3
systems:
  - gravity: {softening: 0.05}
  - integration: {method: verlet}
  - tides: {planet: Planet}
camera: {distance: 12}
visuals: {tick_rate: 120}
bodies:
  - {name: Planet, mass: 1, radius: 1, render: {color: "#d9b98a"}, trail: false}
  - name: Moon
    mass: 1e-3
    radius: 0.11
    orbit: {around: Planet, q: 1.7, e: 0.4, true_anomaly: 180}
    rubble: {pieces: 1000}
    render: {color: "#cfe6ff"}
