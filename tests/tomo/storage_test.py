"""However a scan is packed or its lists are saved, the slices are the same, or a message says why not."""

import itertools
import unittest

import h5py
import numpy as np
from scans import Scan, ScanTest, write_edf


class Packing(ScanTest):
    def test_gzip_in_any_chunks_and_types_changes_no_bit(self):
        scan = Scan(rows=40)
        options = ["--center", scan.center, "--rows", "3:39"]
        plain = self.reconstruct(scan.write_exchange(self.path), *options)
        chunks = [(1, 40, 48), (60, 1, 48), (7, 9, 20)]
        for chunk, dtype, shuffle in itertools.product(chunks, ["u2", ">u2", "f4", "i8"], [False, True]):
            with self.subTest(chunk=chunk, dtype=dtype, shuffle=shuffle):
                scan.write_exchange(self.path, chunks=chunk, dtype=dtype, shuffle=shuffle, compression="gzip")
                np.testing.assert_array_equal(self.reconstruct(self.path, *options), plain)

    def test_chunks_that_mix_projections_flats_and_darks(self):
        frames, keys, degrees = self.scan.keyed()
        for checksum in (False, True):
            with h5py.File(self.path, "w") as file:
                file.create_dataset(
                    "entry/data", data=frames, chunks=(4, 2, 48), compression="gzip", fletcher32=checksum
                )
                file["entry/image_key"], file["entry/rotation_angle"] = keys, degrees
            self.assert_gives(self.scan, self.path)

    def test_a_chunk_stored_without_its_filter(self):
        with h5py.File(
            self.scan.write_exchange(self.path, chunks=(1, 3, 48), compression="gzip"), "a"
        ) as file:
            file["exchange/data"].id.write_direct_chunk((5, 0, 0), self.scan.data[5].tobytes(), filter_mask=1)
        self.assert_gives(self.scan, self.path)

    def test_frames_in_a_raw_file_beside_the_scan(self):
        raw = self.folder / "frames.raw"
        self.scan.data.tofile(raw)
        with h5py.File(self.scan.write_exchange(self.path), "a") as file:
            self.replace_data(file, external=[(str(raw), 0, self.scan.data.nbytes)])
        self.assert_gives(self.scan, self.path)

    def replace_data(self, file, **storage):
        del file["exchange/data"]
        return file.create_dataset("exchange/data", self.scan.data.shape, "u2", **storage)

    def test_a_missing_filter_is_named(self):
        with h5py.File(self.scan.write_exchange(self.path), "a") as file:
            data = self.replace_data(file, chunks=(60, 3, 48), compression=32026, allow_unknown_filter=True)
            data.id.write_direct_chunk((0, 0, 0), b"packed")
        self.assert_refuses("needs the compression filter 32026 (Blosc2)", self.path)

    def test_frames_that_were_never_written_are_not_read_as_zeros(self):
        with h5py.File(self.scan.write_exchange(self.path), "a") as file:
            self.replace_data(file, chunks=(1, 3, 48))[:50] = self.scan.data[:50]
        self.assert_refuses("frame 50 was never written", self.path)
        with h5py.File(self.path, "a") as file:
            self.replace_data(file)
        self.assert_refuses("frame 0 was never written", self.path)


class Lists(ScanTest):
    def test_angles_in_the_unit_of_their_header(self):
        scan = Scan(np.arange(0, 90, 1.5))
        scan.write_exchange(self.path, theta=np.zeros(60))
        expected = self.reconstruct(self.path, "--center", scan.center, "--angle-step", 1.5)
        angles = self.folder / "angles.csv"
        radians = np.radians(scan.degrees)
        for lines in (
            ["angle (rad)", *radians],
            ["theta", "[mrad]", *(1000 * radians)],
            ["Winkel (°)", *(f"{angle:.1f}".replace(".", ",") for angle in scan.degrees)],
            ["frame;Angle [deg];time", *(f"{i};{angle};{i}" for i, angle in enumerate(scan.degrees))],
        ):
            angles.write_text("\r\n".join(map(str, lines)))
            self.assert_close(
                self.reconstruct(self.path, "--center", scan.center, "--angles", angles), expected
            )

    def test_stored_milliradians(self):
        self.scan.write_exchange(self.path, units="mrad", theta=1000 * np.radians(self.scan.degrees))
        self.assert_gives(self.scan, self.path)

    def test_parameter_files(self):
        for number, frame in enumerate(self.scan.transmission().astype("f4")):
            write_edf(self.folder / f"prise é {number:04}.edf", [frame])
        par = self.folder / "scan.par"
        text = "\r\n! Été\r\nfile_prefix\t= 'prise é '\r\nNum_Last_Image=59\r\n"
        text += "ANGLE_BETWEEN_PROJECTIONS = 3,0\r\n"
        par.write_bytes(text.encode("utf-8-sig"))
        self.assert_gives(self.scan, par)
        for saved, words in [
            (text.encode("utf-16"), "not UTF-8"),
            (f"{text}ROTATION_AXIS_POSITION = 1,024".encode(), "decimals or thousands"),
            (
                f"{text}OPTIONS = {{'padding': 'E'\nANGLE_OFFSET = 9".encode(),
                "scan.par:6: OPTIONS opens a bracket",
            ),
        ]:
            par.write_bytes(saved)
            self.assert_refuses(words, par)


if __name__ == "__main__":
    unittest.main()
