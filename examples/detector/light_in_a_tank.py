"""Builds a detector from arrays, simulates flashes in it, fits one and draws it: docs/guide-optics.md."""

import numpy as np

import kodet

scene = kodet.Scene(world="water")
scene.set_material("water", refractive_index=1.34, absorption_length=[(300, 2e4), (450, 7e4), (600, 4e3)])
scene.set_surface("sensor", detect=0.3, absorb=0.7)
scene.set_surface("liner", absorb=0.9, reflect_diffuse=0.1)
scene.set_daq(time_sigma=1.0, charge_sigma=0.3)

in_water = {"inside": "water", "outside": "water"}
scene.add_part("tank", shape="box", size=(4400, 4400, 4400), surface="liner", color="#2c4a7a40", **in_water)
scene.place("tank")

corners = 150 * np.vstack([np.eye(3), -np.eye(3)])
faces = [(0, 1, 2), (1, 3, 2), (3, 4, 2), (4, 0, 2), (1, 0, 5), (3, 1, 5), (4, 3, 5), (0, 4, 5)]
scene.add_part("sensor", vertices=corners, triangles=faces, surface="sensor", **in_water)
grid = np.mgrid[-2000:2001:500, -2000:2001:500, -2000:2001:500].reshape(3, -1).T
scene.place("sensor", grid[abs(grid).max(axis=1) == 2000], channels=True)

simulation = kodet.Simulation(scene, seed=1)
flash = kodet.Flash(position=(600, -300, 900), wavelength=(350, 500))
run = simulation.simulate(flash, photons=2000, events=10)
print(run.fates)
event = run[0]
print(len(event.channels), "of", scene.channels, "channels; the first at", event.channels.time.min(), "ns")

directions = np.random.default_rng(1).normal(size=(100_000, 3))
photons = kodet.Photons(position=(0, 0, 0), direction=directions, wavelength=420)
ends = simulation.simulate(photons, with_flags=kodet.Flag.detected | kodet.Flag.reflected_diffuse).photons
assert ends is not None
print(len(ends), "photons were detected after a bounce, on average at", ends.time.mean(), "ns")

pdfs = simulation.histograms(flash, photons=2000, events=100, daq_copies=8, time_range=(0, 40), time_bins=40)
brightest = pdfs.hit_probability.argmax()
print("the brightest channel is at", scene.channel_positions[brightest])
print("its first hit is likeliest near", pdfs.time_edges[pdfs.counts[brightest].argmax()], "ns")

fit = kodet.Fitter(scene, flash, photons=2000, effort=0.3).fit(event)
print(fit.status, "at", fit.position.round(), "+-", fit.errors[:3].round(), "mm")

kodet.Viewer(scene).render(event, size=(800, 600), cut=(1, 0, 0), output="event.png")
