# The turn is too slow to see, so measure it: record Mercury's `arg_periapsis` for a century and fit a line.
# `planet_near_black_hole` shows the same effect at a size that the eye can follow.
name: Mercury's precession
description: Relativity turns Mercury's ellipse by 42.98 arcseconds a century. With no other planets, nothing else does.
units: {length: au, time: day, mass: Msun}
dt: 1 day
duration: 100 year
recenter: true
systems:
  - relativity
camera: {distance: 1.25, elevation: 50, target: [-0.07, -0.08]}
visuals: {orbits: true, body_scale: 4}
bodies:
  - {name: Sun, kind: star, mass: 1, radius: 695700 km, trail: false, render: {color: "#fff1d0"}}
  - name: Mercury
    mass: 1.660120825489089e-07
    radius: 2439.4 km
    orbit: {around: Sun, a: 0.38709927, e: 0.20563593, arg_periapsis: 29.125}
    render: {color: "#b5aca0"}
    trail: {length: 70}
