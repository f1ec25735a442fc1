# Posed by Burrau (1913) and solved by Szebehely and Peters (1967).
# The stars are points, so they never collide.
name: Pythagorean problem
description: Masses 3, 4 and 5 fall from the corners of a right triangle. After a chaotic minute, the lightest is thrown out.
dt: 0.02
duration: 70 # the escape is at 60
camera: {distance: 12, elevation: 80, target: [0, 0.5]}
visuals: {grid: false, min_size: 4, trail_width: 2}
bodies:
  - name: Three
    kind: star
    mass: 3
    position: [1, 3]
    render: {color: "#ffb060"}
    trail: {length: 1500}
  - name: Four
    kind: star
    mass: 4
    position: [-2, -1]
    render: {color: "#70b0ff"}
    trail: {length: 1500}
  - name: Five
    kind: star
    mass: 5
    position: [1, -1]
    render: {color: "#ff7090"}
    trail: {length: 1500}
