"""Synonyms for labels, column headings and defect types in sheets and directory names."""

import re
import unicodedata

from station.domain.verdict import Label

_LABEL_SYNONYMS = {
    Label.GOOD: "good ok okay pass passed go accept accepted io gut 良品 良 合格 合格品 好 好品 正常 通过 通過 ok品",
    Label.BAD: "bad ng nok notok nogood notgood nogo fail failed reject rejected rejects defect defective defects "
    "faulty nio schlecht 不良 不良品 不合格 不合格品 坏 坏品 壞 异常 異常 次品 不通过 不通過 ng品",
}
_COLUMN_SYNONYMS = {
    "file": "file filename filepath path wav wavfile recording audio audiofile 文件 文件名 录音 录音文件",
    "serial": "serial serialno serialnumber serialnr sn barcode 序列号 序列號 条码 條碼 产品序列号",
    "label": "label result verdict judgement judgment status okng passfail goodbad 标签 判定 结果 結果 判定结果",
    "lot": "lot lotno lotnumber batch batchno batchnumber 批次 批号 批號",
    "defect": "labelleddefect defect defecttype defectkind fault 缺陷 缺陷类型 不良类型 不良原因",
}
_DEFECT_SYNONYMS = {
    "rub": "rub rubbing coilrub 擦圈",
    "bottoming": "bottoming 打底",
    "lead_wire": "leadwire leadwireslap wireslap 打线",
    "buzz": "buzz buzzing",
    "particle": "particle particles looseparticle looseparticles 异物",
    "air_leak": "airleak leak 漏气",
}
_LABEL_BY_SYNONYM = {synonym: label for label, synonyms in _LABEL_SYNONYMS.items() for synonym in synonyms.split()}
_DEFECT_BY_SYNONYM = {
    synonym: defect_type for defect_type, synonyms in _DEFECT_SYNONYMS.items() for synonym in synonyms.split()
}
_COLUMN_BY_SYNONYM = {
    synonym: (name, rank)
    for name, synonyms in _COLUMN_SYNONYMS.items()
    for rank, synonym in enumerate(synonyms.split())
}


def parse_label(text: str) -> Label | None:
    """Return the label, or None for ambiguous text such as "OK?", 0 or 1 (both conventions are in use)."""
    return _LABEL_BY_SYNONYM.get(_normalise_text(text))


def parse_column_heading(heading: str) -> tuple[str, int] | None:
    """Return the column's canonical name and the synonym's rank (lower is a better match), or None."""
    # In "Result (OK/NG)" and "序列号(SN)", both parts name the same column. "Result (machine)" is a different column.
    parts = [_COLUMN_BY_SYNONYM.get(part) for part in re.split(r"[()]", _normalise_text(heading)) if part]
    matches = [part for part in parts if part]
    return min(matches) if matches == parts and len({name for name, _ in matches}) == 1 else None


def parse_defect_type(text: str) -> str | None:
    """Return the canonical name of a defect type, or None. Custom types are converted to snake case."""
    normalised = _normalise_text(text)
    if normalised in ("", "none", "na", "null", "nan", "无"):
        return None
    return _DEFECT_BY_SYNONYM.get(normalised, "_".join(text.casefold().split()))


def _normalise_text(text: str) -> str:
    return re.sub(r"[\s_./#:*\-–—\ufeff]", "", unicodedata.normalize("NFKC", text).casefold())
