"""Downloads missing models in a subprocess, so that the memory of their conversion is freed afterwards."""

import asyncio
import sys

from entails_api.errors import ModelUnavailable


async def prefetch_models(include_classifier: bool) -> None:
    """Return once every model is on disk, or raise `ModelUnavailable`."""
    arguments = ("-P", "-m", __name__, str(int(include_classifier)))
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        *arguments,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        start_new_session=True,
    )
    try:
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        message = output.decode(errors="replace").strip()
        raise ModelUnavailable(message or f"the model download exited with status {process.returncode}")


if __name__ == "__main__":
    from entails.entailment.download import download_models

    try:
        download_models(include_classifier=sys.argv[1] == "1")
    except ModelUnavailable as error:
        print(error)
        sys.exit(1)
