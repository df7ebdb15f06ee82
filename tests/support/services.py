"""A PostgreSQL and a Redis of our own on loopback, which the tests use too."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path
from typing import Self

# Below those that the system gives out, one of which could be taken before a service starts on it.
_PORTS = range(20_000, 32_768)
_claims: list[socket.socket] = []


def free_port() -> int:
    """No other caller gets it while this process lives, which holds the UDP port of that number."""
    for port in _PORTS:
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            return port
    raise OSError(f"No port from {_PORTS[0]} to {_PORTS[-1]} is free.")


def program(name: str, package: str) -> str:
    """Debian keeps PostgreSQL's programs, and nginx, off a user's path."""
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [os.environ["PATH"], *map(str, versions), "/usr/sbin"]
    if not (found := shutil.which(name, path=os.pathsep.join(folders))):
        raise FileNotFoundError(f"{name} is not installed. On Debian: sudo apt install {package}")
    return found


class Redis:
    """It keeps nothing on disk, so it starts empty every time."""

    def __init__(self, *options: str) -> None:
        self.port, self._options = free_port(), options
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.process: subprocess.Popen[str] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *details: object) -> None:
        self.stop()

    def start(self) -> None:
        if self.process:
            return
        command = [program("redis-server", "redis-server"), "--bind", "127.0.0.1", "--save", ""]
        command += ["--port", str(self.port), *self._options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        if not any("Ready to accept" in line for line in self.process.stdout or []):
            raise RuntimeError(f"Redis did not start on port {self.port}.")

    def stop(self) -> None:
        if self.process:
            with self.process:
                self.process.kill()
            self.process = None


class PostgreSQL:
    """Unless `durable`, it outlasts its own crash but not the machine's."""

    def __init__(self, *options: str, durable: bool = True, tables_in: Path | None = None) -> None:
        self.port = free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self._options = (
            f"-h 127.0.0.1 -p {self.port} -k '' -c fsync={durable:d} {' '.join(options)}"
        )
        self._tables_in, self._is_running = tables_in, False
        self._user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.

    def __enter__(self) -> Self:
        self.folder = self._new_folder()
        options = ["--auth=trust", "--encoding=UTF8", "--username=postgres", "--no-sync"]
        self._run("initdb", *options)
        if self._tables_in:
            tables = self._new_folder(self._tables_in)
            subprocess.run(["mv", self.folder / "base", tables], check=True)
            (self.folder / "base").symlink_to(tables / "base")
        self.start()
        return self

    def __exit__(self, *details: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        if not self._is_running:
            self._run("pg_ctl", "start", f"--log={self.folder / 'log'}", "-o", self._options)
            self._is_running = True

    def stop(self) -> None:
        """As in a crash: nobody is waited for, and the next start recovers from the log."""
        if self._is_running:
            self._run("pg_ctl", "stop", "--mode=immediate")
            self._is_running = False

    def _new_folder(self, parent: Path | None = None) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="moot-postgresql-", dir=parent))
        if self._user:
            shutil.chown(folder, self._user)
        return folder

    def _run(self, name: str, *arguments: str) -> None:
        command = [program(name, "postgresql"), f"--pgdata={self.folder}", *arguments]
        subprocess.run(command, user=self._user, cwd="/", stdout=subprocess.DEVNULL, check=True)
