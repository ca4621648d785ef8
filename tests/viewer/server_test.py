"""Whom kodet view answers, and what."""

import http.client
import json
import unittest
from pathlib import Path
from urllib.parse import urlsplit

from tiny_detector import TUBE, DetectorTest

PATHS = ["/", "/page.js", "/scene", "/event", "/camera", "/frame", "/pick"]


class ServerTest(DetectorTest):
    def setUp(self):
        super().setUp()
        self.link = urlsplit(self.start_viewer("--hits", self.hits, "--samples", 1))

    def get(self, path, query="", token=None, host=None):
        connection = http.client.HTTPConnection(self.link.hostname, self.link.port, timeout=20)
        token = self.link.query if token is None else token
        connection.request("GET", f"{path}?{token}&{query}", headers={"Host": host or self.link.netloc})
        reply = connection.getresponse()
        reply.body = reply.read()
        connection.close()
        return reply

    def test_it_listens_on_the_loopback_address_alone(self):
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{self.link.port:04X}")]
        self.assertEqual(listening, [f"0100007F:{self.link.port:04X}"])
        self.assert_refused(["view", self.scene, "--port", self.link.port], "cannot listen")

    def test_everything_needs_this_viewers_token(self):
        another = urlsplit(self.start_viewer()).query
        for path in PATHS:
            for token in ("", "token=", self.link.query[:-1], another):
                self.assertEqual(self.get(path, token=token).status, 403, (path, token))

    def test_the_host_must_be_the_loopback_on_any_port(self):
        for host in (
            "example.test",
            f"example.test:{self.link.port}",
            "localhost.example.test",
            "127.0.0.12",
        ):
            self.assertEqual(self.get("/scene", host=host).status, 403, host)
        for host in ("localhost:9000", "127.0.0.1", "[::1]:9000"):
            self.assertEqual(self.get("/scene", host=host).status, 200, host)

    def test_the_page_may_load_nothing_from_elsewhere(self):
        reply = self.get("/")
        self.assertIn("default-src 'none'", reply.getheader("Content-Security-Policy"))
        self.assertEqual(reply.getheader("Referrer-Policy"), "no-referrer")
        self.assertIsNone(reply.getheader("Set-Cookie"))

    def test_replies_describe_the_event(self):
        event = json.loads(self.get("/event", "event=1").body)
        self.assertEqual([event["channels"], event["low"], event["high"]], [3, 205, 230])
        self.assertEqual([i for i, count in enumerate(event["histogram"]["counts"]) if count], [0, 22, 55])
        view = "event=1&camera=300,0,2000&target=300,0,0&size=9x9&at=4.5,4.5"
        tank, tube = json.loads(self.get("/pick", view).body)
        self.assertEqual(
            [tank["solid"], tube["solid"], tube["channel"], tube["time"]], ["tank", TUBE, 2, 215]
        )

    def test_bad_requests_are_refused_and_do_no_harm(self):
        for query in (
            "event=2",
            "size=0x0",
            "size=99999x9",
            "camera=nan,0,0",
            "fov=9",
            "cut=0,0,0",
            "tracks=1",
        ):
            self.assertEqual(self.get("/frame", query).status, 400, query)
        self.assertEqual(self.get("/pick").status, 400)
        self.assertTrue(self.get("/frame", "size=32x32").body.startswith(b"\x89PNG"))


if __name__ == "__main__":
    unittest.main()
