name: Gargantua
description: A fast-spinning black hole with a glowing disk. A star passes behind it and is drawn out into a ring.
G: 1
c: 1
dt: 2
duration: 3700
systems:
  - lensing
bodies:
  - name: Gargantua
    mass: 1.5
    black_hole: {spin: 0.97}
  # Its orbit is tilted to pass almost exactly behind the hole, as the camera first sees it.
  - name: Pantagruel
    kind: star
    mass: 1e-6
    radius: 0.7
    orbit: {around: Gargantua, a: 80, i: 9.3, node: 270, true_anomaly: 250}
    render: {color: "#9db8ff"}
    trail: {length: 120}
camera: {follow: Gargantua, distance: 43, azimuth: 90, elevation: 10}
visuals: {grid: false, labels: false, scale_bar: false, tick_rate: 30}
