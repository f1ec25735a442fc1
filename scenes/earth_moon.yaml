# States and masses are from the JPL ephemeris DE440 (Park et al. 2021; NASA/JPL-Caltech).
name: Earth and Moon
description: The real Moon, seen from the Earth. The Sun's pull makes each month's orbit differ from the last.
units: {length: km, time: day, mass: Mearth}
epoch: 2000-01-01 12:00
dt: 2 h
duration: 1 year
camera: {frame: [Earth], distance: 1000000, elevation: 35}
visuals: {body_scale: 7, grid: false}
bodies:
  - {name: Sun, kind: star, mass: 1 Msun, radius: 695700, trail: false, render: {color: "#fff1d0"}}
  - name: Earth
    mass: 3.003489615e-06 Msun
    radius: 6371
    position: [-26499033.677, 144697296.793, -611.149]
    velocity: [-2574224.070, -472547.083, 15.706]
    render: {color: "#4488ff"}
    trail: false
  - name: Moon
    mass: 3.69430335e-08 Msun
    radius: 1737.4
    position: [-26790642.062, 144422317.051, 35660.047]
    velocity: [-2518622.958, -535704.099, -978.452]
    render: {color: "#c8c8c8"}
    trail: {length: 2000}
