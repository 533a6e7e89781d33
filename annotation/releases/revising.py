"""The only change that a release allows: leaving out reviews that were erased."""

from dataclasses import dataclass

from django.utils import timezone

from annotation.models import Member, Release, ReleaseFile, Study
from annotation.releases import files
from annotation.releases.card import Tally, revised


@dataclass(frozen=True)
class Revision:
    release: Release
    files: list[ReleaseFile]

    def save(self, actor: Member) -> None:
        release, checksum = self.release, files.checksum(self.files)
        gold = next(file for file in self.files if file.name == files.GOLD)
        tally = Tally(files.frozen_lines(gold), release.scheme_version.scheme)
        card = revised(release, tally, checksum, timezone.now())
        Release.objects.filter(pk=release.pk).update(
            revision=release.revision + 1, checksum=checksum, card=card
        )
        for file in self.files:
            release.files.filter(name=file.name).update(content=file.content, sha256=file.sha256)
        actor.log("revised a release", release=release.name, revision=release.revision + 1)


def without(study: Study, review_keys: set[str]) -> list[Revision]:
    """The next revision of each release that holds any of these reviews."""
    return [
        Revision(release, [_rewritten(release, file, review_keys) for file in release.files.all()])
        for release in study.releases.all()
        if any(
            line["review_key"] in review_keys
            for line in files.frozen_lines(release.files.get(name=files.GOLD))
        )
    ]


def checksums(study: Study) -> set[tuple[int, str]]:
    return set(study.releases.values_list("pk", "checksum"))


def _rewritten(release: Release, file: ReleaseFile, review_keys: set[str]) -> ReleaseFile:
    lines = files.with_texts(release, file)
    return files.freeze(file.name, (line for line in lines if line.get("review_key") not in review_keys))
