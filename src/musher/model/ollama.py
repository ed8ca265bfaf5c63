"""Starts Ollama on loopback, with a model that is fetched on first use, and that Ollama imports as it is published."""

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
from musher.base.downloads import fetched, models_folder
from musher.base.files.documents import InputError, suggestion
from musher.base.optional_packages import require_extra

MODELS = {f"smollm2-{size.lower()}": f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "360M", "1.7B")}
START_TIMEOUT = 60.0
_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "model.safetensors")
_MODELFILE = '''FROM .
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
    require_extra("model-server", "`musher model serve`")
    ollama = shutil.which("ollama")
    if not ollama:
        raise InputError(
            "Ollama is not installed. `./musher model serve` installs it, and so does `conda install ollama`"
        )
    home = models_folder()
    port = _free_port(port)
    # Not the ROS environment's libraries, and not the user's own store of models.
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith(("LD_LIBRARY_PATH", "OLLAMA_", "OPENAI_"))
    } | {
        "HOME": str(home),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_KEEP_ALIVE": "-1",
        # Its older engine splits an imported SmolLM2's text into other tokens than the model was trained on.
        "OLLAMA_NEW_ENGINE": "1",
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",
    }
    server = Child(f"ollama-{port}", [ollama, "serve"], environment, home, signal.SIGTERM)

    def run(*arguments: str, cwd: str | None = None) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [ollama, *arguments], env=environment, cwd=cwd, capture_output=True, text=True, check=False
        )

    try:
        _wait_until_listening(server, port)
        if run("show", model).returncode:
            with tempfile.TemporaryDirectory(dir=home) as folder:
                _prepare(model, Path(folder), tell)
                created = run("create", model, "--quantize", "q8_0", cwd=folder)
                if created.returncode:
                    raise ConnectionError(f"Ollama could not import {model}: {created.stderr.strip()[-300:]}")
        yield server, f"http://127.0.0.1:{port}/v1"
    finally:
        stop([server], grace=5.0)
        if server.process.returncode in (0, -signal.SIGTERM):
            server.log.unlink(missing_ok=True)


def _free_port(port: int) -> int:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except OSError as error:
            raise InputError(f"port {port} cannot be used ({error.strerror}); choose another with --port") from None
        return int(probe.getsockname()[1])


def _wait_until_listening(server: Child, port: int) -> None:
    deadline = time.monotonic() + START_TIMEOUT
    while server.process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if not probe.connect_ex(("127.0.0.1", port)):
                return
        time.sleep(0.1)
    raise ConnectionError(f"Ollama did not start; its log is {server.log}")


def _prepare(model: str, folder: Path, tell: Callable[[str], None]) -> None:
    """Puts the model's published files into the folder, with the Modelfile by which Ollama imports them."""
    tell(f"Fetching {MODELS[model]}. This happens once.")
    files = fetched(MODELS[model], _FILES)
    tell("Importing it into Ollama ...")
    for path in files:
        shutil.copy(path, folder)  # Ollama follows no link that leaves the folder
    threads = max((os.cpu_count() or 1) // 2, 1)  # the robot keeps the other half
    (folder / "Modelfile").write_text(f"{_MODELFILE}PARAMETER num_thread {threads}\n", "utf-8")
