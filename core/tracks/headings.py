"""What a track's columns are called, in the languages that loggers and spreadsheets use."""

from __future__ import annotations

from ..tables import words


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


LATITUDE = _names(
    "lat latitude latitud latitudine breitengrad breite breedtegraad breddegrad breddgrad "
    "leveysaste szerokość šířka enlem широта 纬度 緯度 위도"
)
LONGITUDE = _names(
    "lon lng long longitude longtitude longitud longitudine längengrad laengengrad länge "
    "lengtegraad længdegrad lengdegrad längdgrad pituusaste długość délka boylam долгота "
    "经度 經度 経度 경도"
)
TIME = _names(
    "time timestamp datetime when utc epoch unix hora horário tiempo tempo ora orario heure temps "
    "horodatage zeit uhrzeit zeitstempel tijd tid aika czas godzina čas saat zaman время "
    "时间 時間 時刻 日時 시간"
)
DATE = _names("date fecha datum data dato päivä tarih дата 日期 日付 날짜")
ELAPSED = _names("elapsed relative since seconds secs t")
START = _names("start started begin beginn startzeit inicio início inizio début")
NOT_A_CLOCK = _names("zone offset duration total moving lap delta")
NOT_A_PLACE = _names("error accuracy acceleration accel ref")
VALIDITY = _names("valid validity status fix")


def named(
    headings: list[str], wanted: frozenset[str], unwanted: frozenset[str] = frozenset()
) -> list[int]:
    """The columns with a wanted word and no unwanted one. "gpstime" has the word "time"."""
    names = ({word.removeprefix("gps") for word in words(heading)} for heading in headings)
    return [i for i, name in enumerate(names) if name & wanted and not name & unwanted]
