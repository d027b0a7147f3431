"""Finds a spaCy pipeline without importing spaCy. The English ones come from conda-forge if they are not installed."""

import logging
from importlib import metadata
from pathlib import Path

from kbbuilder.config import ServerSettings
from kbbuilder.errors import ConfigError
from kbbuilder.server.cache import cache_folder, fetching, is_url, verify

log = logging.getLogger(__name__)

VERSION = "3.8.0"
MEGABYTES_AND_SHA256 = {
    "en_core_web_sm": (13, "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"),
    "en_core_web_md": (30, "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"),
    "en_core_web_lg": (310, "7f327ddbca8c1a72d9e2540dfdb11c1a6a0d2303b56d0f0f9420a8c8565850c5"),
}


def spacy_pipeline(name: str, settings: ServerSettings) -> str:
    """What to give `spacy.load`: an installed package or a folder as it is, else the folder of a fetched copy."""
    if name and (any(metadata.distributions(name=name)) or Path(name, "config.cfg").is_file()):
        return name
    if name not in MEGABYTES_AND_SHA256:
        raise ConfigError(
            f"text.pipeline: {name!r} is neither an installed package nor a folder with a spaCy pipeline's config.cfg. "
            f"Install it, or choose one that is fetched on first use: {', '.join(MEGABYTES_AND_SHA256)}"
        )
    folder = cache_folder() / f"{name}-{VERSION}"
    if not folder.exists():
        with fetching(folder, f"the spaCy pipeline {name}", "conda_mirror") as scratch:
            if not folder.exists():
                _unpack(name, settings.conda_mirror, scratch).rename(folder)
    return str(folder)


def _unpack(name: str, mirror: str | None, scratch: Path) -> Path:
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from rattler import Channel, Client
    from rattler.package_streaming import download_to_path, extract

    megabytes, sha256 = MEGABYTES_AND_SHA256[name]
    log.info("Fetching the spaCy pipeline %s (%d MB), once", name, megabytes)
    channel = mirror or Channel("conda-forge").base_url
    package = f"spacy-model-{name}-{VERSION}-pyhd8ed1ab_0.conda"
    if is_url(channel):
        archive = scratch / package
        download = download_to_path(Client(timeout=3600), f"{channel.rstrip('/')}/noarch/{package}", archive)
        loop = asyncio.new_event_loop()
        task = loop.create_task(download)
        # In a thread of its own, because a notebook's thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            try:
                thread.submit(loop.run_until_complete, task).result()
            finally:
                loop.call_soon_threadsafe(task.cancel)
        loop.close()
    else:
        archive = Path(channel, "noarch", package).expanduser()
    verify(archive, sha256)
    extract(archive, scratch / "unpacked")
    return scratch / "unpacked" / "site-packages" / name / f"{name}-{VERSION}"
