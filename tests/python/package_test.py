"""The stub, the docstrings, the examples and the guides agree with the module."""

import ast
import inspect
import re
import subprocess
import sys
import unittest

from kodet_testing import EXAMPLES, CommandTest
from nanobind.stubgen import StubGen
from samples import ROOT

import kodet

GUIDES = {
    "guide-optics.md": "detector/light_in_a_tank.py",
    "guide-seeding.md": "seeding/find_seeds.py",
    "guide-tomography.md": "tomo/reconstruct_scan.py",
}


def declarations(stub):
    return sorted(
        ast.dump(node) for node in ast.parse(stub).body if isinstance(node, ast.ClassDef | ast.FunctionDef)
    )


class PackageTest(CommandTest):
    def test_the_stub_is_the_modules(self):
        generator = StubGen(kodet._core, include_docstrings=False)
        generator.put(kodet._core)
        stub = (ROOT / "python/kodet/_core.pyi").read_text()
        self.assertEqual(
            declarations(stub),
            declarations(generator.get()),
            "run python -m nanobind.stubgen -D -m kodet._core",
        )

    def test_all_that_is_public_has_a_docstring(self):
        for module in kodet, kodet.seeding, kodet.tomo:
            for name in module.__all__:
                member = getattr(module, name)
                self.assertTrue(inspect.getdoc(member), name)
                for key, method in vars(member).items() if inspect.isclass(member) else ():
                    if not key.startswith("_") and isinstance(method, property | type(declarations)):
                        self.assertTrue(method.__doc__, f"{name}.{key}")

    def test_annotated_columns_are_the_real_ones(self):
        run = kodet.Simulation(kodet.load_scene(ROOT / "tests/cli/cube.toml")).simulate(
            photons=9, keep_photons=True, tracks=1
        )
        seeder, points = kodet.seeding.Seeder(), kodet.seeding.generate_event(9).points
        dublets = seeder.dublets(points)
        for table in (
            run.hits,
            run.channels,
            run.photons,
            run.tracks,
            seeder.find(points).seeds,
            dublets.middles,
            dublets.tops,
        ):
            annotated = {name for kind in type(table).__mro__ for name in inspect.get_annotations(kind)}
            self.assertEqual(annotated, table.keys())

    def test_the_guides_code_is_the_examples(self):
        for guide, example in GUIDES.items():
            blocks = re.findall(
                r"^```python\n(.*?)^```", (ROOT / "docs" / guide).read_text(), re.DOTALL | re.MULTILINE
            )
            code = (EXAMPLES / example).read_text().split('"""\n', 1)[1]
            self.assertEqual("\n".join(blocks), code.lstrip(), guide)

    def test_the_examples_run(self):
        def run(script, *arguments):
            command = [sys.executable, "-B", EXAMPLES / script, *arguments]
            result = subprocess.run(command, capture_output=True, text=True, cwd=self.folder)
            self.assertEqual((result.returncode, result.stderr), (0, ""))
            return result.stdout

        run("tomo/make_scan.py", "scan.h5")
        optics, seeding, tomography = map(run, GUIDES.values())
        self.assertIn("converged", optics.split())
        self.assertRegex(seeding, "efficiency [5-9]")
        self.assertIn("column 135.", tomography)
        self.assertEqual({path.name for path in self.folder.glob("*.png")}, {"event.png", "middle.png"})


if __name__ == "__main__":
    unittest.main()
