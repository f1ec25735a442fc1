name: Jets
description: A young star in a ring of dust fires two jets. Its companion swings it about, and the jets twist.
dt: 0.01
duration: 10
recenter: true
systems:
  - emitter: {id: fast, source: Star, both_ways: true, speed: 9, spread: 1.5, rate: 150, lifetime: 4, color: "#90c8ff"}
  - emitter: {id: slow, source: Star, both_ways: true, speed: 7.6, spread: 20, rate: 100, lifetime: 4, color: "#ff9860"}
camera: {distance: 28, elevation: 20}
visuals: {grid: false, labels: false, scale_bar: false, exposure: 1.4}
bodies:
  - {name: Star, kind: star, mass: 6, radius: 0.25, render: {color: "#fff1d0"}, trail: false}
  - name: Companion
    kind: star
    mass: 1.2
    radius: 0.1
    orbit: {around: Star, a: 1.4}
    render: {color: "#ff7850"}
    trail: {length: 200}
  - name: dust
    generate: {disk: {count: 500, around: [Star, Companion], distance: [4, 7]}}
    render: {color: "#c89868"}
