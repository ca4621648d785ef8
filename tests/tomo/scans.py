"""Small scans with known slices, and writers for the formats that users keep them in."""

import struct
import zlib

import h5py
import numpy as np
from kodet_testing import CommandTest, backends, run

BACKENDS = backends()
DARK = 100


class Scan:
    """Two discs, whose densities change from row to row, behind an uneven beam."""

    def __init__(self, degrees=None, rows=3, columns=48, center=22.7, shifts=0.0, radius=18):
        self.degrees = np.arange(0, 180, 3.0) if degrees is None else degrees
        self.center, self.shifts = center, shifts
        theta = np.radians(self.degrees)[:, None, None]
        u = (np.arange(columns) - center - np.reshape(shifts, (-1, 1, 1))) / radius
        grain = u - 0.4 * np.cos(theta) + 0.25 * np.sin(theta)
        density = 0.3 + 0.2 * np.cos(np.arange(rows))[:, None]
        body = np.sqrt(np.maximum(1 - u**2, 0)) + 2 * np.sqrt(np.maximum(0.3**2 - grain**2, 0))
        beam = np.random.default_rng(1).integers(20000, 22000, (rows, columns))
        self.data = np.round(DARK + beam * np.exp(-2 * density * body)).astype(np.uint16)
        self.flats = np.stack([DARK + beam - 50, DARK + beam + 50]).astype(np.uint16)
        self.darks = np.stack([np.full_like(beam, DARK - 3), np.full_like(beam, DARK + 3)]).astype(np.uint16)
        self.body_density = density[:, 0] / radius

    def transmission(self):
        dark = self.darks.mean(0)
        return (self.data - dark) / (self.flats.mean(0) - dark)

    def expected(self):
        """The manual's steps, written out in double precision."""
        rows = -np.log(np.maximum(self.transmission(), 1e-6))
        size = rows.shape[-1]
        length = 1 << (2 * size - 1).bit_length()
        left = (length - size) // 2
        k = np.minimum(np.arange(length), length - np.arange(length))
        kernel = np.where(k % 2 == 1, -1 / (np.pi * np.maximum(k, 1)) ** 2, 0.25 * (k == 0))
        padded = np.pad(rows, [(0, 0), (0, 0), (left, length - size - left)], "edge")
        filtered = np.fft.irfft(np.fft.rfft(padded) * np.fft.rfft(kernel))[..., left : left + size]
        offset = np.arange(size) - (size - 1) / 2
        volume = np.zeros((rows.shape[1], size, size))
        axes = np.broadcast_to(self.center + self.shifts, len(rows))
        for theta, axis, frame in zip(np.radians(self.degrees), axes, filtered, strict=True):
            u = axis + offset * np.cos(theta) - offset[:, None] * np.sin(theta)
            volume += [np.interp(u, np.arange(-1, size + 1), np.pad(row, 1)) for row in frame]
        return volume * np.pi / len(rows)

    def write_exchange(self, path, units="degrees", theta=None, **storage):
        with h5py.File(path, "w") as file:
            file.create_dataset("exchange/data", data=self.data, **storage)
            file["exchange/data_white"] = self.flats
            file["exchange/data_dark"] = self.darks
            file["exchange/theta"] = self.degrees if theta is None else theta
            if units:
                file["exchange/theta"].attrs["units"] = units
        return path

    def keyed(self):
        """Frames, image keys and angles: darks, a flat, projections, an invalid frame and a flat."""
        frames = np.concatenate([self.darks, self.flats[:1], self.data, 0 * self.data[:1], self.flats[1:]])
        return frames, [2, 2, 1] + [0] * len(self.data) + [3, 1], np.pad(self.degrees, (3, 2))


def write_tiff(path, frames, order="<", deflate=False, tile=None, description=b""):
    """Strips of two rows, or square tiles."""
    body = bytearray(b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 0)
    link = 4
    for frame in frames:
        rows, columns = frame.shape
        if tile:
            frame = np.pad(frame, [(0, -rows % tile), (0, -columns % tile)])
        height, width = (tile, tile) if tile else (2, columns)
        offsets, sizes = [], []
        for top in range(0, rows, height):
            for left in range(0, columns, width):
                block = frame[top : top + height, left : left + width].astype(frame.dtype.newbyteorder(order))
                packed = zlib.compress(block.tobytes()) if deflate else block.tobytes()
                offsets.append(len(body))
                sizes.append(len(packed))
                body += packed + bytes(len(packed) % 2)
        tags = {256: [columns], 257: [rows], 258: [8 * frame.itemsize], 259: [8 if deflate else 1], 262: [1]}
        tags[339] = ["uif".index(frame.dtype.kind) + 1]
        tags |= (
            {322: [tile], 323: [tile], 324: offsets, 325: sizes}
            if tile
            else {273: offsets, 278: [2], 279: sizes}
        )
        directory = struct.pack(order + "H", len(tags) + bool(description))
        for tag, values in sorted(tags.items()):
            if description and tag == 273:
                directory += struct.pack(order + "HHII", 270, 2, len(description), len(body))
                body += description
            directory += struct.pack(
                order + "HHII", tag, 4, len(values), values[0] if len(values) == 1 else len(body)
            )
            body += struct.pack(f"{order}{len(values)}I", *values)
        struct.pack_into(order + "I", body, link, len(body))
        body += directory + bytes(4)
        link = len(body) - 4
    path.write_bytes(body)
    return path


def read_tiff(path):
    """The pages of a little-endian file with one strip of floats each."""
    body = path.read_bytes()
    pages = []
    (offset,) = struct.unpack_from("<I", body, 4)
    while offset:
        (count,) = struct.unpack_from("<H", body, offset)
        entries = [struct.unpack_from("<HHII", body, offset + 2 + 12 * i) for i in range(count)]
        tags = {tag: value for tag, _, _, value in entries}
        assert (tags[258], tags[339]) == (32, 3)
        pages.append(
            np.frombuffer(body, "<f4", tags[256] * tags[257], tags[273]).reshape(tags[257], tags[256])
        )
        (offset,) = struct.unpack_from("<I", body, offset + 2 + 12 * count)
    return np.array(pages)


def write_edf(path, frames, order="<"):
    kinds = {"uint16": "UnsignedShort", "int32": "SignedInteger", "float32": "FloatValue"}
    with path.open("wb") as file:
        for frame in frames:
            keys = {
                "HeaderID": "EH:000001:000000:000000",
                "ByteOrder": "LowByteFirst" if order == "<" else "HighByteFirst",
                "DataType": kinds[frame.dtype.name],
                "Dim_1": frame.shape[1],
                "Dim_2": frame.shape[0],
                "Size": frame.nbytes,
            }
            header = "{\n" + "".join(f"{key} = {value} ;\n" for key, value in keys.items())
            file.write(f"{header:1022}}}\n".encode())
            file.write(frame.astype(frame.dtype.newbyteorder(order)).tobytes())
    return path


class ScanTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.scan = Scan()
        self.path = self.folder / "scan.h5"
        self.output = self.folder / "volume.h5"

    def reconstruct(self, *arguments):
        """The volume; the run's output is left in self.result."""
        self.result = run("reconstruct", *arguments, "-o", self.output)
        self.assertEqual(self.result.returncode, 0, self.result.stderr)
        with h5py.File(self.output) as file:
            self.settings = dict(file["volume"].attrs)
            return file["volume"][:]

    def assert_close(self, found, expected, tolerance=2e-5):
        self.assertEqual(found.shape, expected.shape)
        self.assertLess(np.linalg.norm(found - expected) / np.linalg.norm(expected), tolerance)

    def assert_gives(self, scan, *arguments):
        self.assert_close(self.reconstruct(*arguments, "--center", scan.center), scan.expected())

    def assert_refuses(self, words, *arguments):
        """It also checks that no file is made or changed."""
        before = {path: path.stat().st_mtime_ns for path in self.folder.iterdir()}
        self.assert_refused(
            ["reconstruct", *arguments, *([] if "-o" in arguments else ["-o", self.output])], words
        )
        self.assertEqual({path: path.stat().st_mtime_ns for path in self.folder.iterdir()}, before)
