"""An S3 server on loopback, which refuses the requests that a test tells it to."""

import logging
from contextlib import contextmanager
from threading import Thread

from moto.server import create_backend_app
from werkzeug.serving import make_server
from werkzeug.test import Client
from werkzeug.wrappers import Request, Response

_DENIED = "<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>"


class S3:
    def __init__(self):
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._moto, self._refuses = create_backend_app("s3"), None
        self._server = make_server("127.0.0.1", 0, self._serve, threaded=True)
        self.endpoint = f"http://127.0.0.1:{self._server.port}"
        self.requests = []

    def __enter__(self):
        Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()

    @property
    def properties(self):
        """Hadoop's. With the keys and the region given, its client asks no one else for them."""
        return {
            "fs.s3a.endpoint": self.endpoint,
            "fs.s3a.endpoint.region": "us-east-1",
            "fs.s3a.path.style.access": "true",
            "fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "fs.s3a.access.key": "dummy",
            "fs.s3a.secret.key": "dummy",
        }

    def make_bucket(self, name):
        Client(self._moto).put(f"{self.endpoint}/{name}")

    @contextmanager
    def refusing(self, test):
        self._refuses = test
        try:
            yield
        finally:
            self._refuses = None

    def _serve(self, environment, respond):
        request = Request(environment, shallow=True)
        self.requests.append(f"{request.method} {request.path} {request.args.get('prefix', '')}")
        if self._refuses and self._refuses(request):
            return Response(_DENIED, 403, content_type="application/xml")(environment, respond)
        return self._moto(environment, respond)
