name: Hill spheres
description: A moon well inside its planet's Hill sphere stays; one near the edge is lost. An example overlay.
plugins: [hill_spheres.py]
dt: 0.005
duration: 10
systems:
  - hill_spheres: {color: springgreen}
camera: {follow: Planet, frame: [Star, Planet], distance: 0.62, elevation: 65}
visuals: {grid: false, sky: false, min_size: 4}
bodies:
  - {name: Star, kind: star, mass: 1, radius: 0.03}
  - {name: Planet, mass: 0.01, radius: 0.008, orbit: {around: Star, a: 1}, render: {color: "#4f8fff"}}
  - {name: Kept, mass: 0, orbit: {around: Planet, a: 0.04}, render: {color: gold}}
  - {name: Lost, mass: 0, orbit: {around: Planet, a: 0.1}, render: {color: tomato}}
