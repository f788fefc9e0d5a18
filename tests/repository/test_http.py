"""Git over HTTP, where the server is not as it should be."""

import ssl
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from dragoman.model.failures import RefusedError, UnavailableError
from dragoman.repository.remotes import ForgeCredential, Remote
from dragoman.service.forges.access import remote_head
from tests.support.forges import StandInForge
from tests.support.processes import clean_env

ONE_BRANCH = (
    200,
    b"001e# service=git-upload-pack\n00000047" + b"a" * 40 + b" refs/heads/main\0ofs-delta\n0000",
    {"Content-Type": "application/x-git-upload-pack-advertisement"},
)


def remote_at(server):
    return Remote(f"{server.origin}/acme/docs.git", credential=ForgeCredential(server.token))


@pytest.mark.parametrize(
    ("status", "error"),
    [(503, UnavailableError), (429, UnavailableError), (400, RefusedError), (200, RefusedError)],
)
async def test_only_an_outage_is_worth_another_attempt(status, error):
    with StandInForge() as server, pytest.raises(error):
        server.faults = [(status, b"<html>", {"Content-Type": "text/html"})]
        await remote_head(remote_at(server))


async def test_a_redirect_is_followed_only_on_the_same_host():
    with StandInForge() as server:
        moved = f"{server.origin}/acme/new.git/info/refs?service=git-upload-pack"
        server.faults = [(301, b"", {"Location": moved}), ONE_BRANCH]
        assert (await remote_head(remote_at(server))).branch == "main"

        elsewhere = moved.replace("127.0.0.1", "localhost")
        server.faults = [(301, b"", {"Location": elsewhere}), ONE_BRANCH]
        with pytest.raises(RefusedError, match="redirect"):
            await remote_head(remote_at(server))


def write_certificate(file):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=forge.invalid")
    names = x509.SubjectAlternativeName([x509.DNSName("forge.invalid")])
    day = timedelta(days=1)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = draft.add_extension(names, critical=False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    file.write_bytes(certificate.public_bytes(pem) + private)


ASK = """
import asyncio, sys
from dragoman.service.forges.access import Remote, open_forge, remote_head
checked = ("127.0.0.1",)
remote = Remote(sys.argv[1], "gitea", addresses=checked, api_addresses=checked)
print(asyncio.run(remote_head(remote)).branch, asyncio.run(open_forge(remote).find_pull_request()))
"""


async def test_a_certificate_must_be_trusted_for_the_name_and_not_the_checked_address(tmp_path):
    write_certificate(tmp_path / "server.pem")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "server.pem")
    with StandInForge(tls) as server:
        server.faults = [ONE_BRANCH, (200, b"[]", {})]
        with pytest.raises(RefusedError, match=r"certificate .* is not trusted"):
            await remote_head(remote_at(server))
        assert server.requests == []

        # Trusted certificates are read once, when a process starts.
        command = [
            sys.executable,
            "-P",
            "-c",
            ASK,
            remote_at(server).url.replace("127.0.0.1", "forge.invalid"),
        ]
        env = clean_env({"SSL_CERT_FILE": tmp_path / "server.pem"})
        assert subprocess.check_output(command, env=env, text=True) == "main None\n"
