"""How people spell units, in scenarios, rosters and the headers of records."""

_SPELLINGS = {
    "km": "kms kilometre kilometres kilometer kilometers км",
    "mi": "mile miles",
    "min": "mins minute minutes мин минута минуты минут",
    "h": "hr hrs hour hours ч час часа часы часов моточас моточаса моточасы моточасов",
    "days": "day дн день дня дни дней сут сутки суток",
    "weeks": "week wk wks нед неделя недели недель",
    "months": "month mo mos мес месяц месяца месяцы месяцев",
    "years": "year yr yrs год года годы лет",
}
UNIT_NAMES = {spelling: name for name, others in _SPELLINGS.items() for spelling in (name, *others.split())}
"""Each spelling, in lower case, and the unit that it stands for."""
