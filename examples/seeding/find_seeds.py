"""Finds track seeds in generated events, and judges them against the truth: docs/guide-seeding.md."""

import numpy as np

from kodet import seeding

event = seeding.generate_event(tracks=2000, seed=1)
print(len(event.points), "points; the first is", event.points[0])

cuts = {"bFieldInZ": 2, "minPt": 300, "impactMax": 1, "rMax": 200, "rMinMiddle": 40, "rMaxMiddle": 160}
seeder = seeding.Seeder(cuts, maxSeedsPerSpM=1)
found = seeder.find(event.points)
seeds = found.seeds
print(len(seeds), "seeds;", len(seeds[seeds.pt > 1000]), "of them are above 1 GeV")
print("the best one begins at", event.points[seeds.bottom[seeds.quality.argmax()], :3])

performance = seeding.measure_performance(seeds, event.particle_ids)
print(f"efficiency {performance.found / performance.particles:.1%}")
print(f"fake rate {performance.fakes / performance.seeds:.1%}")

print(found.counts.bottoms + found.counts.tops, "dublets made", found.counts.candidates, "candidates")
dublets = seeder.dublets(event.points)
busiest = dublets.middles.middle[dublets.middles.tops.argmax()]
print("point", busiest, "pairs outward with", dublets.tops.partner[dublets.tops.middle == busiest][:5], "...")

events = [seeding.generate_event(tracks=200, seed=seed).points for seed in range(10)]
starts = np.cumsum([0] + [len(points) for points in events])
print("seeds in each event:", np.diff(seeder.find(np.concatenate(events), starts).event_starts))
