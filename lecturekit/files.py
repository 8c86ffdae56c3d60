"""Writing files so that an interruption loses nothing."""

from pathlib import Path


def write(path: Path, content: str | bytes) -> None:
    """Write a file whole or not at all, making its folder. Text is stored as UTF-8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
    draft.replace(path)
