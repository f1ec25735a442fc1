# Found by Šuvakov and Dmitrašinović (2013). The starting values are those of Li and Liao (2017).
# The stars are points, so they never collide.
name: Butterfly I
description: Three equal stars trace a butterfly, missing each other by a hair, and return to where they began.
dt: 0.005
duration: 6.2346748391 # one period
camera: {distance: 2.2, elevation: 80}
visuals: {grid: false, min_size: 4, trail_width: 2, tick_rate: 100}
bodies:
  - name: A
    kind: star
    mass: 1
    position: [-1, 0]
    velocity: [0.3068934205, 0.125506567]
    render: {color: "#ffb060"}
    trail: {length: 2400}
  - name: B
    kind: star
    mass: 1
    position: [1, 0]
    velocity: [0.3068934205, 0.125506567]
    render: {color: "#70b0ff"}
    trail: {length: 2400}
  - name: C
    kind: star
    mass: 1
    velocity: [-0.613786841, -0.251013134]
    render: {color: "#ff7090"}
    trail: {length: 2400}
