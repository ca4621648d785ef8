"""Optical properties, in kodet's units."""

import numpy as np
from gdml_testing import GdmlTest, alone, box, flat, material, skin, surface
from numpy.testing import assert_allclose

HC = 1239.841984  # eV nm
PART = box("part", 10)


def value_at(spectrum, wavelength):
    return np.interp(wavelength, *np.transpose(spectrum))


class Materials(GdmlTest):
    def converted(self, name="stuff", options=None, **properties):
        self.report = self.convert(
            *alone(PART, name), material(name, **{"RINDEX": flat(1.33)} | properties), **options or {}
        )
        self.succeed("info", self.scene)
        return self.written()["materials"][name]

    def test_tables_stay_linear_in_energy(self):
        stuff = self.converted(ABSLENGTH=[(6, "3*m"), (1, "50*cm")], GROUPVEL=flat("0.2*m/ns"))
        wavelengths = np.linspace(210, 1200, 100)
        assert_allclose(value_at(stuff["absorption_length"], wavelengths), 500 * HC / wavelengths, 1e-4)
        assert_allclose(value_at(stuff["group_index"], 400), 299.792458 / 200)

    def test_water_scatters_without_a_table(self):
        k = 2 * np.pi / (HC / 3 * 1e-9)
        per_metre = (
            1.380649e-23 * 283.15 * 4.7797e-10 / (6 * np.pi) * k**4 * ((1.33**2 - 1) * (1.33**2 + 2) / 3) ** 2
        )
        water = self.converted("Water", RINDEX=[(2, 1.33), (3, 1.33), (4, 1.33)])
        assert_allclose(value_at(water["scattering_length"], HC / 3), 1000 / per_metre, 1e-3)
        self.assertNotIn("scattering_length", self.converted())

    def test_mie(self):
        mie = self.converted(MIEHG=flat(7), MIEHG_FORWARD=0.9, MIEHG_BACKWARD=0.5, MIEHG_FORWARD_RATIO=0.8)[
            "mie"
        ]
        self.assertEqual([value_at(mie.pop("scattering_length"), 400), *mie.values()], [7, 0.9, 0.5, 0.8])

    def test_old_and_new_names_of_scintillation_agree(self):
        fast, slow = [(2, 1), (3, 1)], [(3, 0), (4, 2)]
        old = self.converted(
            SCINTILLATIONYIELD="8/keV",
            FASTCOMPONENT=fast,
            SLOWCOMPONENT=slow,
            FASTTIMECONSTANT=2,
            SLOWTIMECONSTANT="1*us",
            YIELDRATIO=0.75,
        )
        new = self.converted(
            SCINTILLATIONYIELD=8000,
            SCINTILLATIONCOMPONENT1=fast,
            SCINTILLATIONCOMPONENT2=slow,
            SCINTILLATIONTIMECONSTANT1=2,
            SCINTILLATIONTIMECONSTANT2=1000,
            SCINTILLATIONYIELD1=0.75,
            SCINTILLATIONYIELD2=0.25,
        )
        self.assertEqual(old, new)
        self.assertEqual([part["decay_time"] for part in new["scintillation"]["components"]], [2, 1000])

    def test_a_shifter_emits_evenly_in_energy_below_what_it_absorbed(self):
        shifter = dict(
            RINDEX=flat(1),
            WLSABSLENGTH=[(3.099, "1e9"), (3.0995, "1e-3")],
            WLSCOMPONENT=[(2, 1), (4, 1)],
            WLSTIMECONSTANT=50,
        )
        self.converted(**shifter)
        photons = self.shoot(np.zeros((4000, 3)), (1, 0, 0))
        assert_allclose(np.quantile(HC / photons["wavelength"], [0, 0.5, 1]), [2, 2.55, 3.1], atol=0.04)
        self.assertAlmostEqual(np.median(photons["time"]), 52, delta=1)
        stuff = self.converted(
            **shifter, WLSMEANNUMBERPHOTONS=0.8, ABSLENGTH=flat(9), options={"exponential_wls": True}
        )
        self.assertEqual(
            [(c.get("reemit_probability"), c.get("decay_time")) for c in stuff["components"]],
            [(0.8, 50), (None, None)],
        )

    def test_what_cannot_be_modelled_is_refused_until_it_is_left_out(self):
        stuff = dict(
            WLSABSLENGTH=flat(1),
            WLSCOMPONENT=flat(1),
            WLSMEANNUMBERPHOTONS=3,
            SCINTILLATIONYIELD=1,
            SCINTILLATIONCOMPONENT1=flat(1),
            RESOLUTIONSCALE=2,
        )
        self.assert_not_converted(
            "add --without=RESOLUTIONSCALE --without=WLSMEANNUMBERPHOTONS",
            *alone(PART, "stuff"),
            material("stuff", **stuff),
        )
        self.converted(**stuff, COLOUR=1, options={"without": ["RESOLUTIONSCALE", "WLSMEANNUMBERPHOTONS"]})
        for name in "RESOLUTIONSCALE", "COLOUR":
            self.assertIn(name, " ".join(self.report.notes))


class Surfaces(GdmlTest):
    def converted(self, *arguments, without=(), **properties):
        solids, structure = alone(PART + surface("coat", *arguments, **properties))
        self.convert(solids, structure + skin("part", "coat"), without=without)
        self.succeed("info", self.scene)
        return self.written().get("surfaces", {}).get("coat")

    def test_numbers_stand_for_names(self):
        self.assertEqual(
            self.converted(0, 5, 1, 0.7, RINDEX=1.1, SURFACEROUGHNESS="3*nm"),
            dict(
                model="glisur",
                metal=False,
                finish="ground_back_painted",
                polish=0.7,
                gap_index=1.1,
                roughness=3,
            ),
        )

    def test_the_later_reflections_get_what_is_left(self):
        coat = self.converted(
            "unified",
            "groundfrontpainted",
            value=0.1,
            SPECULARSPIKECONSTANT=flat(0.75),
            SPECULARLOBECONSTANT=flat(0.5),
            REALRINDEX=1.2,
            IMAGINARYRINDEX=7,
        )
        self.assertEqual(
            coat,
            dict(
                model="unified",
                metal=True,
                finish="ground",
                sigma_alpha=0.1,
                spike=0.75,
                lobe=0.25,
                eta=1.2,
                k=7,
            ),
        )

    def test_those_that_geant4_leaves_idle_are_noted(self):
        solids, structure = alone(PART + surface("coat", kind=1, EFFICIENCY=flat(1)), "air")
        notes = " ".join(self.convert(solids, structure + skin("part", "coat")).notes)
        self.assertIn("'coat' detects nothing", notes)
        self.assertIn("'coat' does not act from 'air' into 'air'", notes)

    def test_a_look_up_table_is_refused_until_it_is_left_out(self):
        davis = "DAVIS", "Rough_LUT", "dielectric_LUTDAVIS"
        with self.assertRaisesRegex(ValueError, "'coat'.*'Rough_LUT'"):
            self.converted(*davis)
        self.assertIsNone(self.converted(*davis, without=["coat"]))
