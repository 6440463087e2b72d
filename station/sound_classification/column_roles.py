"""Recognition of the metadata columns in a feature table or clip list."""

import re
import unicodedata
from collections.abc import Sequence

_ROLE_SYNONYMS = {
    "label": "class label category classname target genre kind type 类别 類別 标签 分类 类型",
    "source": "source srcfile sourcefile sourcerecording recording fsid track group 来源 录音",
    "fold": "fold 折",
    "file": "file filename slicefilename filepath path clip name id index no number row serial sample unnamed0 "
    "文件 文件名 序号 编号",
}
_ROLE_BY_SYNONYM = {
    synonym: (role, rank) for role, synonyms in _ROLE_SYNONYMS.items() for rank, synonym in enumerate(synonyms.split())
}


def _normalise_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def find_column_roles(headings: Sequence[str]) -> dict[str, list[int]]:
    """Return the column indices of each role, best match first."""
    matches = sorted(
        (*_ROLE_BY_SYNONYM[name], index)
        for index, name in enumerate(map(_normalise_heading, headings))
        if name in _ROLE_BY_SYNONYM
    )
    roles: dict[str, list[int]] = {}
    for role, _, index in matches:
        roles.setdefault(role, []).append(index)
    return roles
