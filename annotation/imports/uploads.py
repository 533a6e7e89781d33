"""Uploaded files, kept only between the upload and the import."""

import shutil
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from annotation.files.tables import check_size
from annotation.models import Member

KEPT_SECONDS = 24 * 60 * 60


@dataclass(frozen=True)
class Upload:
    member: Member
    token: uuid.UUID

    @classmethod
    def keep(cls, member: Member, file: UploadedFile) -> "Upload":
        check_size(file.size or 0)
        _discard_abandoned()
        upload = cls(member, uuid.uuid4())
        upload.folder.mkdir(parents=True)
        (upload.folder / "name").write_bytes((file.name or "upload").encode())
        with upload.path.open("wb") as kept:
            kept.writelines(file.chunks())
        return upload

    @property
    def folder(self) -> Path:
        return _uploads() / f"{self.member.pk}-{self.token}"

    @property
    def path(self) -> Path:
        return self.folder / "content"

    @property
    def name(self) -> str:
        return (self.folder / "name").read_bytes().decode()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _uploads() -> Path:
    return settings.HOME / "uploads"


def _discard_abandoned() -> None:
    for folder in _uploads().glob("*"):
        with suppress(FileNotFoundError):  # its import has just ended
            if folder.stat().st_mtime < time.time() - KEPT_SECONDS:
                shutil.rmtree(folder)
