"""Starts Ollama on loopback, with a model that is fetched and converted on first use."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from musher.base.child_processes import Child, stop
from musher.base.files.documents import InputError, suggestion

MODELS = {f"smollm2-{size.lower()}": f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "360M", "1.7B")}
START_TIMEOUT = 60.0
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MODELFILE = '''FROM ./model.gguf
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_ctx 4096
'''


@contextmanager
def serving(model: str, port: int, tell: Callable[[str], None]) -> Iterator[tuple[Child, str]]:
    """The server, and its base URL. With port 0, any free one is taken."""
    if model not in MODELS:
        raise InputError(f"unknown model '{model}'; {suggestion(model, MODELS)}")
    if not (ollama := shutil.which("ollama")):
        raise InputError(
            "Ollama is not installed. `./musher model serve` installs it, and so does `conda install ollama`"
        )
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    (home := Path(os.environ.get("MUSHER_HOME") or cache / "musher").absolute() / "models").mkdir(
        parents=True, exist_ok=True
    )
    port = _free(port)
    # Not the ROS environment's libraries, and not the user's own store of models.
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith(("LD_LIBRARY_PATH", "OLLAMA_", "OPENAI_"))
    } | {
        "HOME": str(home),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_KEEP_ALIVE": "-1",
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",
    }
    server = Child(f"ollama-{port}", [ollama, "serve"], environment, home, signal.SIGTERM)

    def run(*arguments: str, cwd: str | None = None) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [ollama, *arguments], env=environment, cwd=cwd, capture_output=True, text=True, check=False
        )

    try:
        _await(server, port)
        if run("show", model).returncode:
            with tempfile.TemporaryDirectory(dir=home) as folder:
                _prepare(model, Path(folder), tell)
                if (created := run("create", model, cwd=folder)).returncode:
                    raise ConnectionError(f"Ollama could not import {model}: {created.stderr.strip()[-300:]}")
        yield server, f"http://127.0.0.1:{port}/v1"
    finally:
        stop([server], grace=5.0)
        if server.process.returncode in (0, -signal.SIGTERM):
            server.log.unlink(missing_ok=True)


def _free(port: int) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except OSError as error:
            raise InputError(f"port {port} cannot be used ({error.strerror}); choose another with --port") from None
        return int(probe.getsockname()[1])


def _await(server: Child, port: int) -> None:
    deadline = time.monotonic() + START_TIMEOUT
    while server.process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.1)
    raise ConnectionError(f"Ollama did not start; its log is {server.log}")


def _prepare(model: str, folder: Path, tell: Callable[[str], None]) -> None:
    from huggingface_hub import hf_hub_download

    from musher.model.conversion import convert

    tell(f"Fetching {MODELS[model]}. This happens once.")
    try:
        # By name, since a mirror may serve a model's files and not list them.
        fetched = [hf_hub_download(MODELS[model], name) for name in _FILES]
    except Exception as error:  # the hub's client raises those of whichever HTTP library it uses
        raise ConnectionError(f"{MODELS[model]} could not be fetched: {str(error).splitlines()[0]}") from None
    tell("Converting it ...")
    convert(Path(fetched[0]).parent, folder / "model.gguf")
    # Half of the cores, so that the robot keeps the rest.
    (folder / "Modelfile").write_text(
        f"{_MODELFILE}PARAMETER num_thread {max((os.cpu_count() or 1) // 2, 1)}\n", "utf-8"
    )
