"""Each way of storing a scan gives the same slices, or a message that says why not."""

import struct
import unittest

import h5py
import numpy as np
from scans import DARK, Scan, ScanTest, write_edf, write_tiff


class DataExchange(ScanTest):
    def edit(self):
        return h5py.File(self.scan.write_exchange(self.path), "a")

    def test_sample_types(self):
        for dtype in (">u2", "i4", "f4", "f8"):
            self.assert_gives(self.scan, self.scan.write_exchange(self.path, dtype=dtype))

    def test_angles_from_options(self):
        with self.edit() as file:
            file.move("exchange/theta", "motor")
        self.assert_refuses("holds no angles", self.path)
        angles = self.folder / "angles.csv"
        angles.write_text("Angle\r\n" + "".join(f"{angle}\r\n" for angle in self.scan.degrees))
        for options in (
            ["--angle-range", 180],
            ["--angle-step", 3],
            ["--angles", angles],
            ["--angles", "/motor"],
        ):
            self.assert_gives(self.scan, self.path, *options)

    def test_a_few_unlabelled_degrees_are_ambiguous(self):
        scan = Scan(np.linspace(0, 90, 30))
        scan.write_exchange(self.path, units=None, theta=np.radians(scan.degrees))
        self.assert_refuses("--angle-unit", self.path)
        self.assert_gives(scan, self.path, "--angle-unit", "radians")

    def test_normalised_projections(self):
        for values, data in (
            ("transmission", self.scan.transmission()),
            ("attenuation", -np.log(self.scan.transmission())),
        ):
            with h5py.File(self.path, "w") as file:
                file["exchange/data"], file["exchange/theta"] = data, self.scan.degrees
            self.assert_gives(self.scan, self.path, "--values", values)
        self.assert_refuses("has no flats", self.path)

    def test_flat_series_by_their_angles(self):
        with self.edit() as file:
            del file["exchange/data"]
            beam = self.scan.flats.mean(0) - DARK + np.linspace(-50, 50, 60)[:, None, None]
            file["exchange/data"] = DARK + beam * self.scan.transmission()
            file["exchange/theta_white"] = [0, 180]
        self.assert_gives(self.scan, self.path, "--interpolate-flats")

    def test_parts_that_do_not_fit(self):
        for name, value, words in [
            ("theta", np.arange(59.0), "59 angles for 60 projections"),
            ("theta", np.zeros(60), "the same angle"),
            ("theta", np.full(60, np.nan), "the angle of projection 0 is nan"),
            ("data_white", np.ones((2, 3, 47)), "the flats have 3 rows of 47"),
            ("data", np.ones((0, 3, 48)), "holds no projections"),
            ("data", np.ones(5), "has 1 axes"),
        ]:
            with self.edit() as file:
                del file["exchange"][name]
                file["exchange"][name] = value
            self.assert_refuses(words, self.path)
        self.path.write_bytes(self.path.read_bytes()[:1000])
        self.assert_refuses("not readable as HDF5", self.path)

    def test_a_damaged_chunk_leaves_the_earlier_output(self):
        Scan(rows=100).write_exchange(self.path, chunks=(60, 1, 48), compression="gzip")
        with h5py.File(self.path, "a") as file:
            file["exchange/data"].id.write_direct_chunk((0, 90, 0), b"damaged")
        self.output.write_text("earlier")
        self.assert_refuses("/exchange/data", self.path)


class Nexus(ScanTest):
    def write_nxtomo(self, entry="entry0000"):
        frames, keys, degrees = self.scan.keyed()
        with h5py.File(self.path, "a") as file:
            detector = file.create_group(f"{entry}/instrument/detector")
            detector["data"], detector["image_key"] = frames, keys
            file[f"{entry}/sample/rotation_angle"] = degrees
            file[f"{entry}/sample/x_rotation"] = np.arange(len(keys))
            for name in ("data", "image_key"):
                file[f"{entry}/data/{name}"] = h5py.SoftLink(detector[name].name)

    def test_nxtomo(self):
        self.write_nxtomo()
        self.assert_gives(self.scan, self.path)

    def test_alignment_frames_are_left_out(self):
        self.write_nxtomo()
        with h5py.File(self.path, "a") as file:
            detector = file["entry0000/instrument/detector"]
            detector["image_key_control"] = np.where(detector["image_key"][:] == 3, -1, detector["image_key"])
            detector["image_key"][-2] = 0
        self.assert_gives(self.scan, self.path)

    def test_interpolated_flats(self):
        expected = self.scan.expected()
        beam = self.scan.flats.mean(0) - DARK + np.linspace(-50, 50, 121)[1::2, None, None]
        self.scan.data = DARK + beam * self.scan.transmission()
        self.write_nxtomo()
        self.assert_close(
            self.reconstruct(self.path, "--center", self.scan.center, "--interpolate-flats"), expected
        )

    def test_several_entries(self):
        self.write_nxtomo("first")
        self.scan = Scan(center=25)
        self.write_nxtomo("second")
        self.assert_refuses("choose one with --entry", self.path)
        self.assert_gives(self.scan, self.path, "--entry", "second")

    def test_a_beamlines_own_layout_with_links(self):
        frames, keys, degrees = self.scan.keyed()
        outside = self.folder / "frames.h5"
        with h5py.File(outside, "w") as file:
            file["frames"] = frames
        layout = h5py.VirtualLayout(frames.shape, frames.dtype)
        layout[:] = h5py.VirtualSource("frames.h5", "frames", frames.shape)
        with h5py.File(self.path, "w") as file:
            file["entry/camera/data"] = h5py.ExternalLink("frames.h5", "frames")
            file["entry/camera/lost"] = h5py.ExternalLink("absent.h5", "data")
            file["entry/keys/image_key"] = keys
            file["entry/stage_theta/value"] = degrees
        self.assert_gives(self.scan, self.path)
        self.assert_refuses("is also an input", self.path, "-o", outside)

        with h5py.File(self.path, "a") as file:
            file["entry/other_theta/value"] = 2 * degrees
        self.assert_refuses("choose one with --angles", self.path)
        options = [self.path, "--angles", "/entry/stage_theta/value"]
        moved = outside.rename(self.folder / "moved.h5")
        self.assert_refuses("/entry/camera/data links to a file or dataset that is missing", *options)

        with h5py.File(self.path, "a") as file:
            del file["entry/camera/data"]
            file.create_virtual_dataset("entry/camera/data", layout)
        self.assert_refuses("frames.h5, which is missing", *options)
        moved.rename(outside)
        self.assert_gives(self.scan, *options)


class Stacks(ScanTest):
    def write_folder(self, write=write_tiff, ending="tif"):
        stack = self.folder / ending
        stack.mkdir()
        for name, frames in (
            ("scan", self.scan.data),
            ("Flat", self.scan.flats),
            ("scan_dark", self.scan.darks),
        ):
            for i, frame in enumerate(frames):
                write(stack / f"{name}_{i}.{ending}", [frame])
        return stack

    def test_folders_patterns_and_lists(self):
        for write, ending in (write_tiff, "TIFF"), (write_edf, "edf"):
            stack = self.write_folder(write, ending)
            self.assert_gives(self.scan, stack, "--angle-range", 180)
        given = ["--angle-step", 3, "--flats", stack / "Flat_*", "--darks", *stack.glob("*dark*")]
        self.assert_gives(self.scan, stack / "scan_*", *given)
        self.assert_gives(self.scan, *stack.glob("scan_*"), *given)

    def test_files_of_many_frames(self):
        scan = Scan(rows=37)
        flats = write_edf(self.folder / "a.edf", scan.flats.astype("f4"), ">")
        darks = write_edf(self.folder / "b.edf", scan.darks.astype("i4"))
        for dtype, storage in (
            ("u2", {"order": ">"}),
            ("f4", {"deflate": True}),
            ("i2", {"tile": 32}),
            ("u4", {}),
        ):
            data = write_tiff(self.folder / "scan.tif", scan.data.astype(dtype), **storage)
            self.assert_gives(scan, data, "--flats", flats, "--darks", darks, "--angle-range", 180)

    def test_imagejs_stacks_with_one_directory(self):
        stack = self.write_folder()
        path = self.folder / "scan.tif"
        rows = self.scan.data.reshape(1, -1, 48)
        body = write_tiff(path, rows, description=b"ImageJ=1.54\nimages=60\n\0\0").read_bytes()
        path.write_bytes(
            body.replace(struct.pack("<HHII", 257, 4, 1, 180), struct.pack("<HHII", 257, 4, 1, 3))
        )
        self.assert_gives(
            self.scan, path, "--flats", stack / "Flat*", "--darks", stack / "*dark*", "--angle-range", 180
        )
        self.assert_refuses("holds only one projection", stack / "scan_0.tif", "--angle-range", 180)

    def test_flat_series(self):
        stack = self.write_folder()
        beam = self.scan.flats.mean(0) - DARK + np.linspace(-50, 50, 121)[1::2, None, None]
        data = write_tiff(self.folder / "scan.tif", DARK + beam * self.scan.transmission())
        flats = ["--flats", stack / "Flat_0.tif", "--flats", stack / "Flat_1.tif", "--interpolate-flats"]
        self.assert_gives(self.scan, data, *flats, "--darks", stack / "*dark*", "--angle-range", 180)

    def test_doubtful_folders(self):
        stack = self.write_folder()
        given = [stack, "--angle-range", 180]
        stray = write_tiff(stack / "overview.tif", self.scan.data[:1])
        self.assert_refuses("is named unlike overview.tif", *given)
        stray.unlink()
        write_tiff(stack / "scan_7.tif", self.scan.data[:1, :2])
        self.assert_refuses("scan_7.tif: has 2 rows of 48", *given)
        (stack / "scan_7.tif").write_text("no picture")
        self.assert_refuses("scan_7.tif: not readable as TIFF", *given)
        (stack / "scan_7.tif").unlink()
        self.assert_refuses("numbers run 5, 6, 8", *given)
        self.assert_refuses("no TIFF or EDF files", self.folder)

    def test_files_cut_short(self):
        for write, name, words in (
            (write_tiff, "a.tif", "not readable as TIFF"),
            (write_edf, "a.edf", "ends before"),
        ):
            path = write(self.folder / name, self.scan.data)
            path.write_bytes(path.read_bytes()[:-200])
            self.assert_refuses(words, path, "--values", "transmission", "--angle-range", 180)


PARAMETERS = """\
! HST_SLAVE PARAMETER FILE
FILE_PREFIX = frames/scan_
NUM_FIRST_IMAGE = 0 # No. of first projection file
NUM_LAST_IMAGE = 59
NUMBER_LENGTH_VARIES = NO
LENGTH_OF_NUMERICAL_PART = 4
FILE_POSTFIX = .edf
FILE_INTERVAL = 1
NUM_IMAGE_1 = 48
NUM_IMAGE_2 = 3
IMAGE_PIXEL_SIZE_1 = 2.5
IMAGE_PIXEL_SIZE_2 = 2.5
SUBTRACT_BACKGROUND = YES
BACKGROUND_FILE = "frames/dark.edf"
CORRECT_FLATFIELD = YES
FLATFIELD_CHANGING = NO
FLATFIELD_FILE = frames/flat.edf
FF_PREFIX = N.A.
TAKE_LOGARITHM = YES
ANGLE_BETWEEN_PROJECTIONS = 180.0 / 60
ROTATION_VERTICAL = YES
ROTATION_AXIS_POSITION = 22.7
OUTPUT_SINOGRAMS = NO
OUTPUT_RECONSTRUCTION = YES
OPTIONS = { 'padding':'E',
            'axis_to_the_center':'Y' }
OUTPUT_FILE = result.vol
"""


class Pyhst(ScanTest):
    def write(self, more=""):
        frames = self.folder / "frames"
        frames.mkdir(exist_ok=True)
        for i, frame in enumerate(self.scan.data):
            write_edf(frames / f"scan_{i:04}.edf", [frame.astype("f4")])
        write_edf(frames / "dark.edf", [self.scan.darks.mean(0).astype("f4")])
        write_edf(frames / "flat.edf", self.scan.flats)
        path = self.folder / "scan.par"
        path.write_text(PARAMETERS + more, newline="\r\n")
        return path

    def test_common_keys(self):
        self.succeed("reconstruct", self.write("START_VOXEL_1 = 5\nEND_VOXEL_2 = 30\nSTART_VOXEL_3 = 2\n"))
        volume = np.fromfile(self.folder / "result.vol", "<f4").reshape(2, 30, 44)
        self.assert_close(volume, self.scan.expected()[1:, :30, 4:])
        self.assertIn("voxelSize = 2.5\n", (self.folder / "result.vol.info").read_text())

    def test_changing_flats_shifts_and_an_angle_offset(self):
        self.scan = Scan(np.arange(20, 200, 3.0), shifts=np.cos(np.arange(60)))
        expected = self.scan.expected()
        beam = self.scan.flats.mean(0) - DARK + np.linspace(-50, 50, 61)[:60, None, None]
        self.scan.data = DARK + beam * self.scan.transmission()
        for number, flat in zip((0, 60), self.scan.flats, strict=True):
            write_edf(self.folder / f"refHST{number:04}.edf", [flat])
        np.savetxt(self.folder / "shifts.txt", np.c_[self.scan.shifts, np.zeros(60)])
        path = self.write(
            "FLATFIELD_CHANGING = YES\nFF_PREFIX = refHST\nFF_NUM_LAST_IMAGE = 60\nFF_FILE_INTERVAL = 60\n"
            "ANGLE_OFFSET = 20\nDO_AXIS_CORRECTION = 1\nAXIS_CORRECTION_FILE = shifts.txt\n"
        )
        self.assert_close(self.reconstruct(path), expected)
        self.assertEqual(self.result.stderr, "")

    def test_preparation_keys_and_those_not_honoured(self):
        more = "DO_PAGANIN = 1\nPAGANIN_Lmicron = 10\n"
        more += "DO_CCD_FILTER = YES\nCCD_FILTER_PARA = {'threshold': 0.04}\n"
        self.reconstruct(
            self.write(more + "PUS = 0.8\nDO_SINO_FILTER = YES\nDO_HISTOGRAM = NO\n"), "--center", 23
        )
        self.assertEqual(
            [self.settings[key] for key in ("paganin_length", "zinger_threshold", "center")], [4, 0.04, 23]
        )
        self.assertIn("not honoured: DO_SINO_FILTER, PUS\n", self.result.stderr)

    def test_nothing_is_run_or_guessed(self):
        for line, words in [
            (f"open('{self.folder}/made', 'w')", "scan.par:28: is not KEY = value"),
            (
                "ROTATION_AXIS_POSITION = NUM_IMAGE_1 / 2",
                "scan.par:28: ROTATION_AXIS_POSITION is 'NUM_IMAGE_1 / 2'",
            ),
            ("CONICITY = 1", "CONICITY asks for"),
            ("NUM_IMAGE_1 = 64", "NUM_IMAGE_1 differs from the 48"),
            ("NUM_LAST_IMAGE = 60", "scan_0060.edf: No such file"),
        ]:
            self.assert_refuses(words, self.write(line))


if __name__ == "__main__":
    unittest.main()
