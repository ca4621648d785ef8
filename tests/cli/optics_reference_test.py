"""Holds `kodet simulate` against the results of Chroma and Geant4, where those are at hand."""

import os
import unittest

import h5py
from kodet_testing import SHARED, CommandTest, backends, exit_without_references

PHOTONS = {"openmp": os.environ.get("KODET_CPU_PHOTONS", "1e6"), "cuda": "1e7"}
REFERENCE = SHARED / "reference"


class OpticsReferences(CommandTest):
    def test_every_scene_agrees(self):
        results = [*REFERENCE.glob("optics/**/*.expected.json"), *REFERENCE.glob("geant4/*.expected.json")]
        self.assertTrue(results)
        for backend in backends():
            for expected in sorted(results):
                scene = expected.with_name(expected.name.replace(".expected.json", ".toml"))
                with self.subTest(backend=backend, scene=scene):
                    output = self.folder / "out.h5"
                    self.succeed(
                        "simulate", scene, "--photons", PHOTONS[backend], "--backend", backend, "-o", output
                    )
                    print(backend, end=" ")
                    self.assert_agrees(expected, output)

    def test_a_muon_makes_as_much_cherenkov_light_as_in_geant4(self):
        notes = (REFERENCE / "geant4" / "README.md").read_text().splitlines()

        def theirs(label):
            row = next(line for line in notes if line.startswith(f"| {label}"))
            return float(row.split("|")[2].split("±")[0].replace(",", ""))

        scene = self.folder / "muon.toml"
        scene.write_text(f"""
            world = "water"
            materials.water.refractive_index = '{(REFERENCE / "geant4" / "water_n.csv").resolve()}'
            surfaces.sensor.detect = 1
            source = {{kind = "track", direction = [0, 0, 1], length = 1000, beta = 0.9999453}}
            place = [{{solid = "tank", channels = true}}]
            [[solids.tank.parts]]
            shape = "box"
            size = [4000, 4000, 4000]
            inside = "water"
            outside = "water"
            surface = "sensor"
        """)
        for backend in backends():
            self.succeed(
                "simulate", scene, "--events", 100, "--backend", backend, "-o", self.folder / "out.h5"
            )
            with h5py.File(self.folder / "out.h5") as file:
                wavelengths = file["hits/wavelength"][:].astype(float)
            print(backend, len(wavelengths) / 100, "photons for each muon, of", wavelengths.mean(), "nm")
            # 4.5 standard errors of 100 muons.
            self.assertAlmostEqual(len(wavelengths) / 100, theirs("Photons per muon"), delta=90)
            self.assertAlmostEqual(wavelengths.mean(), theirs("Mean wavelength"), delta=0.26)


if __name__ == "__main__":
    exit_without_references()
    unittest.main()
