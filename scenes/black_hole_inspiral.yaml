# The masses are those of GW150914. Relativity rightly warns that the last orbits are beyond its series.
name: Black hole inspiral
description: Two black holes radiate gravitational waves, circle ever closer and faster, and merge.
units: {length: km, time: s, mass: Msun}
dt: 0.005
duration: 15
recenter: true
systems:
  - relativity: {radiation: true}
  - lensing
camera: {distance: 5000, elevation: 40}
visuals: {grid: false}
bodies:
  - {name: Primary, mass: 36, black_hole: {disk: false}, render: {color: "#ffb060"}, trail: {length: 120}}
  - name: Secondary
    mass: 29
    black_hole: {disk: false}
    orbit: {around: Primary, a: 2400, circular: true}
    render: {color: "#70b0ff"}
    trail: {length: 120}
