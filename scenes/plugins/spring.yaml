name: Spring
description: Two masses on a spring tumble as they orbit a planet. An example plugin.
plugins: [spring.py]
dt: 0.02
duration: 20
systems:
  - spring: {between: [Left, Right], stiffness: 0.02, length: 0.4}
camera: {distance: 6, elevation: 50}
visuals: {min_size: 5}
bodies:
  - {name: Planet, mass: 1, radius: 0.3, render: {color: "#4f8fff"}}
  - {name: Left, mass: 1e-3, radius: 0.03, position: [1.7, 0], velocity: [0, 0.45], render: {color: gold}}
  - {name: Right, mass: 1e-3, radius: 0.03, position: [2.3, 0], velocity: [0, 0.97], render: {color: tomato}}
