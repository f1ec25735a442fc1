name: A million bodies
description: Two spiral galaxies of 500,000 bodies each, about to pass through each other.
units: {length: kpc, time: Myr, mass: Msun}
dt: 1 Myr
duration: 500 Myr
seed: 1
recenter: true
systems:
  - gravity: {softening: 0.3 kpc}
camera: {distance: 95, elevation: 55, azimuth: 40}
visuals: {grid: false, exposure: 1.4}
bodies:
  - name: first
    generate: {galaxy: {count: 500000, mass: 3e11, scale: 3 kpc, i: 15}}
  - name: second
    generate: {galaxy: {count: 500000, mass: 3e11, scale: 3 kpc, i: 50, node: 60}}
    orbit: {around: first, q: 12 kpc, e: 0.95, true_anomaly: -120}
