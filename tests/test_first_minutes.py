import json
import shutil

import pytest
from pavetrace.core import language
from pavetrace.plugin import PaveTracePlugin
from pavetrace.ui import sample_drive
from pavetrace.ui.help import HelpDialog
from pavetrace.ui.sample_drive import SampleDrive
from qgis.core import QgsProject
from qgis.gui import QgsMessageBar
from qgis.PyQt.QtCore import QEventLoop, QUrl


def test_the_sample_drive_becomes_an_open_record(plugin, qgis_iface, monkeypatch, table, tmp_path):
    quick = shutil.copytree(sample_drive._SHIPPED, tmp_path / "sample")
    options = json.loads((quick / "options.json").read_text()) | {"DETECTOR": 3}
    (quick / "options.json").write_text(json.dumps(options))
    monkeypatch.setattr(sample_drive, "_SHIPPED", quick)
    bar = QgsMessageBar()
    monkeypatch.setattr(qgis_iface, "messageBar", lambda: bar)
    sample, loop = SampleDrive(qgis_iface, lambda: None), QEventLoop()
    sample.start()
    sample.task.executed.connect(loop.quit)
    loop.exec()
    opened = set(QgsProject.instance().mapLayers())
    sample.start()
    assert sample.task is None and set(QgsProject.instance().mapLayers()) == opened != set()
    QgsProject.instance().clear()
    pci = {row["street"]: row["pci_est"] for row in table(sample.record, "blocks")}
    shutil.rmtree(sample.record.parent)
    assert pci["Mill Lane"] > pci["Church Street"] > pci["Station Road"]
    assert pci["School Road"] is None and "simulated drive" in bar.currentItem().text()


def test_help_shows_every_page_and_follows_links(qgis_app):
    dialog = HelpDialog(None)
    dialog.show()
    dialog.page.anchorClicked.emit(QUrl("installing.md#platforms"))
    assert dialog.titles.currentItem().text() == "Installing"
    assert dialog.page.verticalScrollBar().value() > 0
    for row in range(dialog.titles.count()):
        dialog.titles.setCurrentRow(row)
        assert len(dialog.page.toPlainText()) > 300
    dialog.close()


@pytest.mark.parametrize(("code", "survey"), [("es", "Inspección"), ("en_US", "Survey")])
def test_the_language_of_the_command_line_is_honoured(qgis_app, monkeypatch, code, survey):
    monkeypatch.setattr(language, "_translate", str)
    before = qgis_app.translation()
    qgis_app.setTranslation(code)  # as `qgis --lang` does
    try:
        PaveTracePlugin(None)
        assert language.tr("Survey") == survey
    finally:
        qgis_app.setTranslation(before or "en_US")
