"""A push service and Discord on loopback, written from RFC 8030, 8291 and 8292 and Discord's API reference."""

import json
import os
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qs, urlsplit

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_decode as decoded
from django.utils.http import urlsafe_base64_encode as encoded

NEVER = "never"
LOST = "lost"  # the request is carried out, and the connection closes with no answer


class StandIn:
    """`answers` are given first, in order: NEVER, LOST or (status, body, headers). `faults` are what it refused."""

    def __init__(self):
        self.answers, self.requests, self.faults = [], [], []
        self.released = threading.Event()
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                body = self.rfile.read(length := int(self.headers.get("Content-Length", 0)))
                if len(body) < length:  # Its sender was killed half way, so no service would act on it.
                    return
                stand_in.requests.append((self.command, self.path))
                answer = stand_in.answers.pop(0) if stand_in.answers else None
                if answer == NEVER:
                    stand_in.released.wait(60)
                    return
                if answer == LOST:
                    stand_in.handle(self.command, self.path, self.headers, body)
                    return
                try:
                    status, content, headers = answer or stand_in.handle(self.command, self.path, self.headers, body)
                except Exception as fault:
                    stand_in.faults.append(fault)
                    status, content, headers = 400, {}, {}
                payload = b"" if status == 204 else json.dumps(content).encode()
                self.send_response(status)
                for name, value in (headers | {"Content-Length": str(len(payload))}).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(payload)

            do_POST = do_PATCH = do_DELETE = do_GET = answer

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.server.shutdown()
        self.server.server_close()
        assert not self.faults, self.faults


class PushService(StandIn):
    """It is also the browser: it holds the subscription's private key, and `shown` is what it decrypted."""

    def __init__(self):
        super().__init__()
        self.key, self.auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self.public = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.server_key = None  # that the subscription is restricted to
        self.shown, self.topics = [], set()

    def subscribe(self, server_key):
        self.server_key = server_key
        return {"endpoint": f"{self.origin}/push/abc", "p256dh": encoded(self.public), "auth": encoded(self.auth)}

    def handle(self, method, path, headers, body):
        assert (method, headers["Content-Encoding"]) == ("POST", "aes128gcm")
        assert int(headers["TTL"]) > 0 and len(body) <= 4096 and re.fullmatch(r"[\w-]{1,32}", headers["Topic"])
        self.check_signature(headers["Authorization"])
        self.topics.add(headers["Topic"])
        self.shown.append(json.loads(self.decrypted(body)))
        return 201, {}, {}

    def check_signature(self, authorization):
        token, key = re.fullmatch(r"vapid t=([\w.-]+), ?k=([\w-]+)", authorization).groups()
        assert key == self.server_key
        header, claims, signature = map(decoded, token.split("."))
        pair = encode_dss_signature(int.from_bytes(signature[:32]), int.from_bytes(signature[32:]))
        point(decoded(key)).verify(pair, token.rpartition(".")[0].encode(), ec.ECDSA(SHA256()))
        claims = json.loads(claims)
        assert json.loads(header)["alg"] == "ES256" and claims["aud"] == self.origin
        assert 0 < claims["exp"] - time.time() <= 24 * 3600 and claims["sub"].startswith(("https:", "mailto:"))

    def decrypted(self, body):
        salt, sender, record = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        shared = self.key.exchange(ec.ECDH(), point(sender))
        material = HKDF(SHA256(), 32, self.auth, b"WebPush: info\0" + self.public + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return padded[:-1]


def point(data):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), data)


class Discord(StandIn):
    def __init__(self):
        super().__init__()
        self.address = f"{self.origin}/api/webhooks/123456789012345678/s3cret-T0ken_x"
        self.messages, self.pinged, self.threads = {}, [], set()
        self.ids = count(1000)

    @property
    def text(self):
        return "\n".join(self.messages.values())

    def handle(self, method, path, headers, body):
        url = urlsplit(path)
        query = parse_qs(url.query)
        id = re.fullmatch(r"/api/v10/webhooks/\d+/s3cret-T0ken_x(?:/messages/(\d+))?", url.path)[1]
        self.threads.update(query.get("thread_id", [None]))
        if id and id not in self.messages:
            return 404, {"message": "Unknown Message", "code": 10008}, {}
        if method == "DELETE":
            del self.messages[id]
            return 204, {}, {}
        assert (method, headers["Content-Type"]) == ("PATCH" if id else "POST", "application/json")
        message = json.loads(body)
        text = message["content"]
        assert text.strip() and len(text) <= 2000
        allowed = message.get("allowed_mentions", {"parse": ["users", "everyone"]})
        users = re.findall(r"<@!?(\d+)>", text)
        self.pinged += [user for user in users if "users" in allowed["parse"] or user in allowed.get("users", ())]
        self.pinged += re.findall("@everyone|@here", text) if "everyone" in allowed["parse"] else []
        saved = id or str(next(self.ids))
        self.messages[saved] = text
        return (200, {"id": saved}, {}) if id or query.get("wait") == ["true"] else (204, {}, {})
