"""A stand-in for a push service and the browser behind it, written from RFC 8291 and RFC 8292."""

import base64
import hmac
import json
import os
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


def encode(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def decode(text):
    return base64.urlsafe_b64decode(text + "==")


def _load_point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


def _hkdf(salt, secret, info, length):
    return hmac.digest(hmac.digest(salt, secret, "sha256"), info + b"\1", "sha256")[:length]


class PushService:
    """It answers each request with the status that ends its path, such as `/phone/201`."""

    def __init__(self):
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._point = self._key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.requests = received = queue.SimpleQueue()

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                received.put((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
                self.send_response(int(self.path[-3:]))
                self.send_header("Location", "/elsewhere/201")
                self.end_headers()

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def build_subscription(self, path):
        keys = {"p256dh": encode(self._point), "auth": encode(self._auth)}
        return {"endpoint": self.origin + path, **keys}

    def receive(self):
        """Return the next message, decrypted, and the key that signed for it."""
        headers, body = self.requests.get(timeout=30)
        assert (headers["Content-Encoding"], int(headers["TTL"]) > 0) == ("aes128gcm", True)
        token, signer = headers["Authorization"].removeprefix("vapid t=").split(", k=")
        jwt.decode(token, _load_point(decode(signer)), ["ES256"], audience="http://127.0.0.1")

        salt, sender, ciphertext = body[:16], body[21:86], body[86:]
        shared = self._key.exchange(ec.ECDH(), _load_point(sender))
        secret = _hkdf(self._auth, shared, b"WebPush: info\0" + self._point + sender, 32)
        key = _hkdf(salt, secret, b"Content-Encoding: aes128gcm\0", 16)
        nonce = _hkdf(salt, secret, b"Content-Encoding: nonce\0", 12)
        padded = AESGCM(key).decrypt(nonce, ciphertext, None)
        return json.loads(padded.rstrip(b"\0").removesuffix(b"\2")), signer
