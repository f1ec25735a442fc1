# Found by Šuvakov and Dmitrašinović (2013). The starting values are those of Li and Liao (2017).
# The stars are points, so they never collide.
name: Moth I
description: Three equal stars weave the outline of a moth, over and over.
dt: 0.01
duration: 14.8943051743 # one period
camera: {distance: 3.7, elevation: 80}
visuals: {grid: false, min_size: 4, trail_width: 2, tick_rate: 100}
bodies:
  - name: A
    kind: star
    mass: 1
    position: [-1, 0]
    velocity: [0.4644451728, 0.3960600146]
    render: {color: "#ffb060"}
    trail: {length: 1800}
  - name: B
    kind: star
    mass: 1
    position: [1, 0]
    velocity: [0.4644451728, 0.3960600146]
    render: {color: "#70b0ff"}
    trail: {length: 1800}
  - name: C
    kind: star
    mass: 1
    velocity: [-0.9288903456, -0.7921200292]
    render: {color: "#ff7090"}
    trail: {length: 1800}
