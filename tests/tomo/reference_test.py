"""Real scans against slices that scikit-image made of them."""

import unittest

import h5py
from kodet_testing import SHARED, exit_without_references
from scans import BACKENDS, ScanTest

FOLDER = SHARED / "reference" / "tomography"
CENTERS = {"tooth.h5": 295.5, "neutron360.h5": 245.5, "k11-18014.nxs": 12.5}


class References(ScanTest):
    def check(self, name, tolerance, *options):
        for backend in BACKENDS:
            self.reconstruct(FOLDER / name, "--center", CENTERS[name], "--backend", backend, *options)
            print(backend, *options, end=" ")
            self.assert_agrees((FOLDER / name).with_suffix(".expected.h5"), self.output, tolerance)

    def test_exact(self):
        for name in CENTERS:
            self.check(name, "1e-3")

    def test_fast(self):
        self.check("tooth.h5", "5e-2", "--method", "fast")

    def test_centres_are_found_also_far_off_the_middle(self):
        for name, cut in ("tooth.h5", 0), ("tooth.h5", 230), ("neutron360.h5", 0), ("neutron360.h5", 215):
            with h5py.File(FOLDER / name) as scan, h5py.File(self.path, "w") as cropped:
                cropped["exchange/theta"] = scan["exchange/theta"][:]
                for part in ("exchange/data", "exchange/data_white", "exchange/data_dark"):
                    cropped[part] = scan[part][:, :, cut:]
            self.reconstruct(self.path)
            self.assertAlmostEqual(self.settings["center"] + cut, CENTERS[name], delta=1)
            self.assertEqual(self.settings["center_source"], "found")

    def test_k11_needs_no_options(self):
        self.assertEqual(self.reconstruct(FOLDER / "k11-18014.nxs").shape, (4, 26, 26))


if __name__ == "__main__":
    exit_without_references()
    unittest.main()
