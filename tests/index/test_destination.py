"""A writer harms no one else's data, and shows its sources to no one new."""

import os
import shutil
import stat
from pathlib import Path

import pytest
from whoosh import index

from esa_search import ESA, BuildError, Collection, build, optimize
from support.corpus import ANIMALS_AND_THINGS, write_jsonl
from support.stock import contents, write

NEW = [("New", "later words")]


@pytest.fixture(params=["build", "optimize", "collection"])
def write_to(request, small_index, small_esa, tmp_path):
    """Each kind of writer, with the file or files that it reads as its `origins`."""
    source = tmp_path / "sources" / "source"
    source.parent.mkdir()
    if request.param == "optimize":
        origins = list(shutil.copytree(small_index, source).iterdir())
    else:
        origins = [source := write_jsonl(source.with_suffix(".jsonl"), ANIMALS_AND_THINGS)]

    def run(folder, **options):
        if request.param == "collection":
            return Collection.build(source, folder, small_esa, **options)
        return {"build": build, "optimize": optimize}[request.param](source, folder, **options)

    run.origins, run.kind = origins, request.param
    return run


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("state", ["whole", "named", "damaged", "without its table of contents"])
def test_another_applications_index_is_never_replaced(write_to, state, overwrite, tmp_path):
    folder = tmp_path / "theirs"
    write(folder, indexname="shop" if state == "named" else None)
    (toc,) = folder.glob("*.toc")
    if state == "damaged":
        toc.write_bytes(toc.read_bytes()[:50])
    elif state.startswith("without"):
        toc.unlink()
    before = contents(folder)
    with pytest.raises(BuildError, match="left alone"):
        write_to(folder, overwrite=overwrite)
    assert contents(folder) == before


def test_an_index_and_a_collection_never_replace_each_other(write_to, small_esa, tmp_path):
    if write_to.kind == "collection":
        build(NEW, tmp_path / "other")
    else:
        Collection.build(NEW, tmp_path / "other", small_esa)
    before = contents(tmp_path / "other")
    with pytest.raises(BuildError, match="left alone"):
        write_to(tmp_path / "other", overwrite=True)
    assert contents(tmp_path / "other") == before


def test_an_index_that_appears_during_a_build_is_left_alone(tmp_path):
    def documents():
        write(tmp_path / "index")
        yield from NEW

    with pytest.raises(BuildError, match="another application's"):
        build(documents(), tmp_path / "index", overwrite=True)
    assert len(ESA(tmp_path / "index")) == len(ANIMALS_AND_THINGS)


@pytest.mark.parametrize("pattern", ["*.toc", "*.trm"])
def test_a_damaged_index_of_ours_can_be_built_again(pattern, small_index, tmp_path):
    next(shutil.copytree(small_index, tmp_path / "index").glob(pattern)).write_bytes(b"")
    assert ESA(build(NEW, tmp_path / "index", overwrite=True).index).titles == ["New"]


def test_a_stock_writer_keeps_us_out(write_to, tmp_path):
    write_to(tmp_path / "made")
    writer = index.open_dir(tmp_path / "made").writer()
    with pytest.raises(BuildError, match="holds its lock"):
        write_to(tmp_path / "made", overwrite=True)
    writer.cancel()
    write_to(tmp_path / "made", overwrite=True)


def test_we_keep_a_stock_writer_out(small_index, tmp_path):
    stock = index.open_dir(shutil.copytree(small_index, tmp_path / "index"))

    def documents():
        with pytest.raises(index.LockError):
            stock.writer()
        yield from NEW

    assert build(documents(), tmp_path / "index", overwrite=True).kept == 1
    stock.writer().cancel()


def test_a_rebuild_succeeds_where_open_files_cannot_be_deleted(small_index, tmp_path, monkeypatch):
    folder = shutil.copytree(small_index, tmp_path / "index")
    in_use, unlink = set(folder.iterdir()), Path.unlink

    def unlink_unless_in_use(path, *arguments, **options):
        if path in in_use:
            raise PermissionError(13, "The file is being used by another process", str(path))
        unlink(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", unlink_unless_in_use)
        build(NEW, folder, overwrite=True)
    assert ESA(folder).titles == ["New"]
    build(NEW, folder, overwrite=True)
    assert {path.name for path in in_use if path.exists()} == {"MAIN_WRITELOCK"}


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
class TestPermissions:
    @pytest.fixture(autouse=True)
    def usual_umask(self):
        earlier = os.umask(0o022)
        yield
        os.umask(earlier)

    @pytest.mark.parametrize(
        ("of_file", "of_folder", "expected"),
        [(0o644, 0o755, 0o644), (0o600, 0o755, 0o600), (0o640, 0o755, 0o640), (0o644, 0o700, 0o600)],
    )
    def test_the_result_is_as_private_as_its_sources(self, write_to, of_file, of_folder, expected, tmp_path):
        for path in write_to.origins:
            path.chmod(of_file)
        (tmp_path / "sources").chmod(of_folder)
        write_to(tmp_path / "made")
        modes = {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "made").iterdir() if path.stat().st_size}
        assert modes == {expected}
        assert (tmp_path / "made").stat().st_mode & 0o044 == expected & 0o044

    def test_work_in_progress_is_private(self, tmp_path):
        modes = []

        def documents():
            modes.append(stat.S_IMODE((tmp_path / ".index.esa-build").stat().st_mode))
            yield from NEW

        build(documents(), tmp_path / "index")
        assert modes == [0o700]
