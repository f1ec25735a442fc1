# States and masses are from the JPL ephemeris DE440 (Park et al. 2021; NASA/JPL-Caltech), about its barycentre
# and on the axes of the J2000 ecliptic. Mars to Pluto stand for their systems. Radii: Archinal et al. (2018).
name: Solar system
description: The real Sun, planets, Moon and Pluto, from JPL's ephemeris for 1 January 2000.
units: {length: au, time: day, mass: Msun}
epoch: 2000-01-01 12:00
dt: 1 day
duration: 10 year
camera: {follow: Sun, distance: 4.6, elevation: 35}
visuals: {orbits: true, min_size: 4}
bodies:
  - name: Sun
    kind: star
    mass: 1.0
    radius: 695700 km
    position: [-0.007137179161607904, -0.0027959974955676114, 0.0002062985061910257]
    velocity: [5.378460339618783e-06, -7.406916207973517e-06, -9.434293432137449e-08]
    render: {color: "#fff1d0"}
  - name: Mercury
    mass: 1.660120825489089e-07
    radius: 2439.4 km
    position: [-0.1372307845370601, -0.4500836156309239, -0.024392008451860757]
    velocity: [0.021371774128355784, -0.006455396660044872, -0.002487957757771483]
    render: {color: "#b5aca0"}
    trail: {length: 80}
  - name: Venus
    mass: 2.447838287796944e-06
    radius: 6051.8 km
    position: [-0.7254394755069968, -0.03545030569537367, 0.04122048053303723]
    velocity: [0.0008034959761149406, -0.02030262561844178, -0.0003235458586621556]
    render: {color: "#ecd6a0"}
    trail: {length: 200}
  - name: Earth
    mass: 3.0034896154651387e-06
    radius: 6371.0084 km
    position: [-0.18427227843428154, 0.9644456892709218, 0.00020221322460782734]
    velocity: [-0.017202246608380416, -0.003166189060524639, 1.0645924030223069e-08]
    render: {color: "#4f8fff"}
    trail: {length: 330}
  - name: Moon
    mass: 3.6943033501098785e-08
    radius: 1737.4 km
    position: [-0.18622156008694768, 0.9626075632342186, 0.0004446711985348069]
    velocity: [-0.01683057613179706, -0.003588367637730715, -6.634893449374693e-06]
    render: {color: "#c8c8c8"}
    trail: {length: 28}
  - name: Mars
    mass: 3.2271560829138995e-07
    radius: 3389.5 km
    position: [1.3835787425846793, -0.01621231564790753, -0.03426136426966323]
    velocity: [0.0006768779813732038, 0.015179841174942324, 0.00030155741966965156]
    render: {color: "#e0683c"}
    trail: {length: 620}
  - name: Jupiter
    mass: 0.0009547919099414246
    radius: 69911 km
    position: [3.994039981964449, 2.9357801094705347, -0.10157897812755308]
    velocity: [-0.004562935066413099, 0.0064357990940133334, 7.548517732342303e-05]
    render: {color: "#dcb184"}
    trail: {length: 3000}
  - name: Saturn
    mass: 0.00028588567002459455
    radius: 58232 km
    position: [6.399271680371201, 6.567193619416988, -0.3688701277386622]
    velocity: [-0.004286973413503631, 0.00388290878180689, 0.00010285350646465923]
    render: {color: "#ecd596"}
    trail: {length: 3000}
  - name: Uranus
    mass: 4.3662496132221186e-05
    radius: 25362 km
    position: [14.424719435220174, -13.737117466266533, -0.2379353892930591]
    velocity: [0.002683484051759769, 0.0026652889795047126, -2.486640648937248e-05]
    render: {color: "#a2e3ec"}
    trail: {length: 3000}
  - name: Neptune
    mass: 5.151383772654574e-05
    radius: 24622 km
    position: [16.804909788891276, -24.99455888678026, 0.12742917842643864]
    velocity: [0.002584652719387356, 0.001769493903808153, -9.60039579202375e-05]
    render: {color: "#5478f0"}
    trail: {length: 3000}
  - name: Pluto
    mass: 7.350478973158631e-09
    radius: 1188.3 km
    position: [-9.882489409085188, -27.961592623685924, 5.850652214992729]
    velocity: [0.003034129306353884, -0.0015451930835087891, -0.0007122969936787857]
    render: {color: "#cdb39a"}
    trail: {length: 3000}
