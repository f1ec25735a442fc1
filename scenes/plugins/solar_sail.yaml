name: Solar sails
description: Two sails leave Earth's orbit on sunlight alone, one spiralling out and one in. An example plugin.
plugins: [solar_sail.py]
units: {length: au, time: day, mass: Msun}
dt: 2 day
duration: 3 year
systems:
  - sunlight: {star: Sun}
camera: {distance: 5.5, elevation: 55}
visuals: {min_size: 4}
bodies:
  - {name: Sun, kind: star, mass: 1, radius: 695700 km}
  - {name: Earth, mass: 1 Mearth, radius: 6371 km, orbit: {around: Sun, a: 1}, render: {color: "#4f8fff"}}
  - name: Outward
    mass: 0
    orbit: {around: Sun, a: 1, true_anomaly: 120}
    solar_sail: {lightness: 0.05, angle: 35}
    render: {color: gold}
  - name: Inward
    mass: 0
    orbit: {around: Sun, a: 1, true_anomaly: 240}
    solar_sail: {lightness: 0.02, angle: -35}
    render: {color: tomato}
