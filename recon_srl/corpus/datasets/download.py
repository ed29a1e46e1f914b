"""Downloads the public corpora."""

import logging
from pathlib import Path

from recon_srl.common.errors import ReconError
from recon_srl.common.progress import stderr_console

logger = logging.getLogger(__name__)


def download_file(url: str, sha256: str | None, path: Path) -> Path:
    """Download `url` to `path` unless it is already there, and return `path`.

    Raises:
        ReconError: The download fails, or its checksum differs from `sha256` (None skips the check). The file
            is then discarded.
    """
    import pooch

    pooch.get_logger().setLevel(logging.WARNING)
    if not path.exists():
        logger.info("Downloading %s", url)
    try:
        pooch.retrieve(url, sha256, path.name, path.parent, progressbar=stderr_console.is_terminal)
    except ValueError:
        raise ReconError(f"{url} does not have the expected checksum, so it was discarded") from None
    except OSError as error:
        status_code = getattr(getattr(error, "response", None), "status_code", None)
        reason = f"HTTP {status_code}" if status_code else error.strerror or type(error).__name__
        hint = "download it manually, and set data.root to its directory"
        raise ReconError(f"{url} cannot be downloaded ({reason}): {hint}") from None
    return path
