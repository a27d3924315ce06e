"""Bring each i18n/*.ts up to date with the texts that the source passes to tr()."""

import ast
from pathlib import Path
from xml.etree import ElementTree

from .qgis_process import ROOT


def source_texts() -> list[str]:
    paths = [
        *ROOT.glob("*.py"),
        *(p for name in ("core", "processing", "ui") for p in (ROOT / name).rglob("*.py")),
    ]
    calls = (
        node
        for path in paths
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call)
    )
    return sorted(
        {ast.literal_eval(call.args[0]) for call in calls if getattr(call.func, "id", "") == "tr"}
    )


def translations(path: Path) -> dict[str, str]:
    messages = ElementTree.parse(path).iter("message") if path.stat().st_size else []
    return {m.findtext("source", ""): m.findtext("translation", "") for m in messages}


def write(path: Path, known: dict[str, str]) -> None:
    root = ElementTree.Element("TS", version="2.1", language=path.stem.partition("_")[2])
    context = ElementTree.SubElement(root, "context")
    ElementTree.SubElement(context, "name").text = "PaveTrace"
    for text in source_texts():
        message = ElementTree.SubElement(context, "message")
        ElementTree.SubElement(message, "source").text = text
        state = {} if known.get(text) else {"type": "unfinished"}
        ElementTree.SubElement(message, "translation", state).text = known.get(text)
    ElementTree.indent(root)
    path.write_bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


if __name__ == "__main__":
    for language in (ROOT / "i18n").glob("*.ts"):
        write(language, translations(language))
