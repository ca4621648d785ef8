"""Seeds, dublets and counts."""

import dataclasses
import unittest

import numpy as np
from kodet_testing import CommandTest
from numpy.testing import assert_allclose, assert_array_equal
from samples import BACKENDS, CUTS, POINTS, assert_same_table

from kodet import seeding


class SeedingTest(CommandTest):
    def test_seeds_are_the_commands(self):
        path = self.folder / "seeds.csv"
        report = self.succeed("seed", POINTS, "--config", CUTS, "-o", path)
        expected = np.genfromtxt(path, delimiter=",", names=True)
        event = seeding.read_points(POINTS)
        for backend in BACKENDS:
            found = seeding.Seeder(CUTS, backend=backend).find(event.points)
            for name in found.seeds.keys():
                assert_allclose(found.seeds[name], expected[name], rtol=1e-5, atol=1e-6, err_msg=name)
            self.assertIn(
                f"{found.counts.bottoms + found.counts.tops} dublets, {found.counts.candidates} ", report
            )
            performance = seeding.measure_performance(found.seeds, event.particle_ids)
            self.assertIn(f"({performance.found} of {performance.particles} ", report)
            self.assertIn(f"({performance.fakes} of {performance.seeds} ", report)

    def test_other_types_strides_and_cuts(self):
        points = seeding.generate_event(300).points
        seeder = seeding.Seeder(CUTS)
        expected = seeder.find(points).seeds
        for changed in points.astype(">f8"), np.asfortranarray(points), points.tolist():
            assert_same_table(seeder.find(changed).seeds, expected)
        hard = (
            seeding.Seeder(CUTS, minPt=np.float32(1000), zBinEdges=np.array([-2800, 0, 2800]))
            .find(points)
            .seeds
        )
        self.assertTrue(0 < len(hard) < len(expected) / 2)
        self.assertEqual(len(seeder.find(points[:2]).seeds.pt), 0)

    def test_events_in_one_call_are_kept_apart(self):
        first, second = (seeding.generate_event(200, seed=seed).points for seed in (1, 2))
        seeder = seeding.Seeder(CUTS)
        both = seeder.find(np.vstack([first, second]), [0, len(first), len(first) + len(second)])
        alone = seeder.find(second).seeds
        later = both.seeds[both.event_starts[1] :]
        assert_array_equal(later.top - len(first), alone.top)
        assert_array_equal(later.quality, alone.quality)

    def test_dublets_hold_the_seeds_and_add_up_to_the_counts(self):
        points = seeding.generate_event(3000).points
        radius = np.hypot(points[:, 0], points[:, 1])
        for backend in BACKENDS:
            seeder = seeding.Seeder(CUTS, backend=backend)
            found, dublets = seeder.find(points), seeder.dublets(points)
            self.assertGreater(found.counts.middles, 1 << 12)
            self.assertEqual([dublets.counts, seeder.count(points)], [found.counts] * 2)
            middles = dublets.middles
            for side, pairs, sign in ("bottom", dublets.bottoms, -1), ("top", dublets.tops, 1):
                assert_array_equal(pairs.middle, np.repeat(middles.middle, middles[side + "s"]))
                self.assertGreaterEqual((sign * (radius[pairs.partner] - radius[pairs.middle])).min(), 5)
                used = found.seeds.middle * len(points) + found.seeds[side]
                self.assertTrue(np.isin(used, pairs.middle * len(points) + pairs.partner).all())
            reduced = seeding.count_dublets(middles.bottoms, middles.tops, backend=backend)
            self.assertEqual(reduced, dataclasses.replace(found.counts, points=None))

    def test_counts_have_64_bits(self):
        self.assertEqual(seeding.count_dublets([2**31 - 1] * 3, [4, 4, 0]).candidates, 8 * (2**31 - 1))


if __name__ == "__main__":
    unittest.main()
