"""One submission: what is read from it, and what is refused."""

import gzip
import io
import os
import random
import tarfile
import zipfile
from contextlib import suppress

import pytest
from intake.intake_kit import CODE, OLD, lay_out, tarred, zipped

from grader.errors import InputError
from grader.intake import entries, handin, kinds, one

UNTIDY = {
    "hw2/hw2.py": CODE,
    "hw2/Résumé [1].pdf": b"%PDF-1.4",
    "hw2/._hw2.py": b"\0\5",
    "hw2/hw2.py~": OLD,
    "hw2/.grader/public.py": OLD,
    "hw2/.ipynb_checkpoints/hw2-checkpoint.py": OLD,
    "hw2/__pycache__/hw2.pyc": b"\0",
    "hw2/env/lib/site-packages/six.py": OLD,
    "__MACOSX/hw2/._hw2.py": b"\0\5",
}
TIDY = {"hw2/Résumé [1].pdf": b"%PDF-1.4", "hw2/hw2.py": CODE}
NOISE = random.Random(0).randbytes(20_000)


def read(tmp_path, files):
    return one(lay_out(tmp_path / "s", files)).read()


@pytest.mark.parametrize("name", ["hw2.tar", "handin.zip", "handin.py", "upload"])
@pytest.mark.parametrize("how", ["zip", "", "gz", "bz2", "xz"])
def test_an_archive_is_told_by_its_content(tmp_path, name, how):
    lay_out(tmp_path, {name: zipped(UNTIDY) if how == "zip" else tarred(UNTIDY, how)})
    assert one(tmp_path / name).read() == TIDY


def test_a_folder_loses_the_same_junk(tmp_path):
    folder = lay_out(tmp_path / "sample-01", UNTIDY)
    (folder / "hw2/env/bin").mkdir()
    (folder / "hw2/env/bin/python3").symlink_to("/usr/bin/python3")
    (folder / "hw2/env/lib64").symlink_to("lib")
    assert one(folder).origin.student == "sample-01"
    assert one(folder).read() == TIDY


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (CODE, "hw2.py"),
        (CODE.decode().encode("utf-16"), "hw2.py"),
        (b'\xef\xbb\xbf{"cells": []}', "hw2.ipynb"),
        (b"% mine\r\nfunction [p, q] = prior(y)\r\n", "prior.m"),
        (b"%PDF-1.4\0", "hw2.pdf"),
    ],
)
def test_a_lone_file_that_was_renamed(tmp_path, content, name):
    assert read(tmp_path, {"hw2.tar": content}) == {name: content}


def test_an_archive_beside_its_unpacked_copy_overwrites_nothing(tmp_path):
    files = read(tmp_path, {"hw2.py": CODE, "old.zip": zipped({"hw2.py": OLD})})
    assert files == {"hw2.py": CODE, "old.zip/hw2.py": OLD}


def test_documents_and_data_stay_packed(tmp_path):
    files = {"a.docx": zipped({"x": b""}), "b.npz": zipped({}), "c.csv.gz": gzip.compress(b"1")}
    assert read(tmp_path, files) == files


def test_names_as_other_systems_write_them(tmp_path):
    from_a_mac = zipped({"hw2\\XX.py": CODE}).replace(b"XX", "é".encode())
    assert read(tmp_path, {"a.zip": from_a_mac}) == {"hw2/é.py": CODE}
    assert read(tmp_path, {"a.zip": tarred({"./caf\udce9.py": CODE})}) == {"caf%E9.py": CODE}


def test_a_file_named_twice_to_tar_is_no_link(tmp_path):
    twice = tarred({"hw2.py": CODE}, extra=[("hw2.py", tarfile.LNKTYPE, "hw2.py")])
    assert read(tmp_path, {"hw2.tar": twice}) == {"hw2.py": CODE}


def test_big_data_in_a_folder_is_left_unread(tmp_path):
    folder = lay_out(tmp_path, {"hw2.py": CODE, "data.mat": b""})
    os.truncate(folder / "data.mat", 2 * handin.MAX_SIZE)
    assert one(folder).read() == {"hw2.py": CODE}


def test_writeups():
    marked = ["a/Report.PDF", "plot.png", "collaborators.txt", "COLLABORATORS", "q1.docx"]
    others = ["report.py", "vocabulary.txt", "data.mat"]
    assert list(filter(kinds.is_writeup, marked + others)) == marked


def encrypted():
    packed = bytearray(zipped({"hw2.py": CODE}))
    packed[6] |= 1
    packed[packed.index(b"PK\1\2") + 8] |= 1
    return bytes(packed)


def nested(times):
    return zipped({"in.zip": nested(times - 1)} if times > 1 else {"hw2.py": CODE})


def zipped_link():
    link = zipfile.ZipInfo("hw2.py")
    link.external_attr = 0o120777 << 16
    return zipped({link: b"../solution.py"})


BAD = {
    "tar cut in a file": (tarred({"a.py": NOISE})[:5000], "truncated"),
    "tar cut between files": (tarred({"a.py": CODE, "b.py": CODE})[:1024], "truncated"),
    "tar cut in its first header": (tarred({"a.py": CODE})[:300], "truncated"),
    "tgz cut": (tarred({"a.py": NOISE}, "gz")[:-4], "truncated"),
    "zip cut": (zipped({"a.py": NOISE})[:-30], "truncated"),
    "no bytes": (b"", "is empty"),
    "no members": (zipped({}), "is empty"),
    "encrypted": (encrypted(), "hw2.py is encrypted"),
    "rar": (b"Rar!\x1a\7\0", "RAR"),
    "climbs": (tarred({"hw2/../../a.py": CODE}), "climbs out"),
    "climbs to a hidden file": (zipped({"a.py": CODE, "..\\.profile": b""}), "climbs out"),
    "absolute": (zipped({"/home/a.py": CODE}), "climbs out"),
    "symbolic link": (tarred({}, extra=[("a.py", tarfile.SYMTYPE, "../b.py")]), "a.py is a link"),
    "hard link": (tarred({}, extra=[("a.py", tarfile.LNKTYPE, "b.py")]), "a.py is a link"),
    "link in a zip": (zipped_link(), "hw2.py is a link"),
    "pipe": (tarred({}, extra=[("a.py", tarfile.FIFOTYPE, "")]), "pipe"),
    "many files": (zipped({f"{n}.py": b"" for n in range(20_001)}), "20,000 files"),
    "nested archives": (nested(4), "3 archives"),
    "nested folders": (zipped({"a/" * 21 + "a.py": CODE}), "20 folders"),
    "long name": (zipped({"a" * 300: CODE}), "too long"),
    "file and folder": (zipped({"a.txt": b"", "a.txt/b.txt": b""}), "both a file and a folder"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_archive_is_refused_by_name(tmp_path, case):
    content, cause = BAD[case]
    with pytest.raises(InputError, match=cause):
        read(tmp_path, {"hw2.tar": content})
    assert [path.name for path in tmp_path.rglob("*")] == ["s", "hw2.tar"]


def test_nesting_up_to_the_limit_is_read(tmp_path):
    assert read(tmp_path, {"hw2.zip": nested(3)}) == {"hw2.py": CODE}


@pytest.mark.parametrize(
    "files",
    [
        {"a.zip": zipped({"a.bin": bytes(2**21)})},
        {"a.tgz": tarred({"a.bin": bytes(2**21)}, "gz")},
        {f"{n}.tgz": tarred({".junk": bytes(2**19)}, "gz") for n in range(3)},
        {f"{n}.pdf": bytes(2**19) for n in range(3)},
    ],
)
def test_the_unpacked_size_is_limited(tmp_path, monkeypatch, files):
    monkeypatch.setattr(handin, "MAX_SIZE", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(tmp_path, files)


def test_a_compressed_tar_is_not_expanded_past_the_limit():
    packed, spool = io.BytesIO(tarred({"a.bin": bytes(2**22)}, "gz")), io.BytesIO()
    with pytest.raises(InputError, match="limit of 1 MB"):
        list(entries.members("a.tgz", "tar", packed, spool, 2**20))
    assert spool.tell() <= 2**20


@pytest.mark.parametrize("target", ["reference", "reference/solution.py", "nowhere"])
def test_a_link_in_a_folder_is_not_followed(tmp_path, target):
    lay_out(tmp_path, {"reference/solution.py": CODE, "s/other.py": CODE})
    (tmp_path / "s/mine").symlink_to(tmp_path / target)
    with pytest.raises(InputError, match="mine is a link"):
        one(tmp_path / "s").read()


def test_a_pipe_in_a_folder_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "hw2.py")
    with pytest.raises(InputError, match="pipe"):
        one(tmp_path).read()


def test_nothing_there(tmp_path):
    with pytest.raises(InputError, match="is empty"):
        read(tmp_path, {".DS_Store": b""})
    with pytest.raises(InputError, match="does not exist"):
        one(tmp_path / "typo")


@pytest.mark.parametrize("how", ["zip", "", "gz", "bz2", "xz"])
def test_a_spoilt_byte_gives_the_right_content_or_a_refusal(tmp_path, how):
    whole = zipped({"a.py": CODE}) if how == "zip" else tarred({"a.py": CODE}, how)
    assert read(tmp_path, {"a.tar": whole}) == {"a.py": CODE}
    for place in range(min(len(whole), 200)):
        spoilt = bytearray(whole)
        spoilt[place] ^= 0xFF
        with suppress(InputError):
            assert list(read(tmp_path, {"a.tar": spoilt}).values()) == [CODE]
