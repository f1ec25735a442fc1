# Orbit O3 with a third mass of 0.3, from the three-dimensional catalogue of Liao's group (arXiv:2508.08568).
# The stars are points, so they never collide.
name: Spatial orbit
description: Three stars repeat a path that leaves the plane. Turn the camera to see its shape.
dt: 0.015
duration: 20.3767658349615 # one period
camera: {distance: 4.2, elevation: 25, azimuth: 25}
visuals: {grid: false, min_size: 4, trail_width: 2, tick_rate: 100}
bodies:
  - name: A
    kind: star
    mass: 1
    position: [-1, 0]
    velocity: [0.106848357566245, 0.128887019744128, 0.0101123275791031]
    render: {color: "#ffb060"}
    trail: {length: 1600}
  - name: B
    kind: star
    mass: 1
    position: [1, 0]
    velocity: [0.106848357566245, 0.128887019744128, -0.0101123275791031]
    render: {color: "#70b0ff"}
    trail: {length: 1600}
  - name: C
    kind: star
    mass: 0.3
    position: [0, 0, 0.730582648173427]
    velocity: [-0.7123223837749667, -0.8592467982941867]
    render: {color: "#ff7090"}
    trail: {length: 1600}
