# Orbit I.A-2 with a third mass of 0.5, from Li, Jing and Liao (2018).
# The stars are points, so they never collide.
name: Unequal masses
description: A periodic dance of three stars, one of them half as heavy as the others.
dt: 0.01
duration: 13.9153339459 # one period
camera: {distance: 4.2, elevation: 80, azimuth: 90}
visuals: {grid: false, min_size: 4, trail_width: 2, tick_rate: 100}
bodies:
  - name: A
    kind: star
    mass: 1
    position: [-1, 0]
    velocity: [0.3420307307, 0.1809369236]
    render: {color: "#ffb060"}
    trail: {length: 1500}
  - name: B
    kind: star
    mass: 1
    position: [1, 0]
    velocity: [0.3420307307, 0.1809369236]
    render: {color: "#70b0ff"}
    trail: {length: 1500}
  - name: C
    kind: star
    mass: 0.5
    velocity: [-1.3681229228, -0.7237476944]
    render: {color: "#ff7090"}
    trail: {length: 1500}
