# Found by Moore (1993) and proved by Chenciner and Montgomery (2000). The starting values are C. Simó's.
name: Figure eight
description: Three equal stars chase each other round one stable figure of eight.
dt: 0.01
duration: 6.32591398292621 # one period
camera: {distance: 2.4, elevation: 55}
bodies:
  - name: A
    kind: star
    mass: 1
    radius: 0.03
    position: [0.97000435669734, -0.24308753153583]
    velocity: [0.46620368572052, 0.43236573046051]
    render: {color: "#ffb060"}
    trail: &third_of_a_lap {length: 230}
  - name: B
    kind: star
    mass: 1
    radius: 0.03
    position: [-0.97000435669734, 0.24308753153583]
    velocity: [0.46620368572052, 0.43236573046051]
    render: {color: "#70b0ff"}
    trail: *third_of_a_lap
  - name: C
    kind: star
    mass: 1
    radius: 0.03
    velocity: [-0.93240737144104, -0.86473146092102]
    render: {color: "#ff7090"}
    trail: *third_of_a_lap
