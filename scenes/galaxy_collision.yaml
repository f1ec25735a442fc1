name: Galaxy collision
description: Two spiral galaxies, 100,000 bodies in all, throw out tidal tails as they pass, then merge.
units: {length: kpc, time: Myr, mass: Msun}
dt: 1.5 Myr
duration: 1500 Myr
seed: 1
recenter: true
systems:
  - gravity: {softening: 0.4 kpc}
camera: {distance: 140, elevation: 55, azimuth: 70}
visuals: {grid: false, exposure: 1.4}
bodies:
  # Both disks turn the way the galaxies pass each other, which is what raises long tails.
  - name: first
    generate: {galaxy: {count: 50000, mass: 3e11, scale: 3 kpc, i: 15}}
  - name: second
    generate: {galaxy: {count: 50000, mass: 3e11, scale: 3 kpc, i: 50, node: 60}}
    orbit: {around: first, q: 12 kpc, e: 0.95, true_anomaly: -127}
