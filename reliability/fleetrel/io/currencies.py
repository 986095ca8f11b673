"""How people name currencies. Amounts are only added up, so all that matters is whether two names can be one."""

_CODES = """
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BYR BZD CAD CDF CHF
    CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK HTG
    HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD
    MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF
    SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES
    VND VUV WST XAF XCD XOF XPF YER ZAR ZMW ZWG
"""
_OTHER_NAMES = {
    "EUR": "€",
    "GBP": "£",
    "USD": "us$",
    "CAD": "c$ ca$",
    "AUD": "a$ au$",
    "NZD": "nz$",
    "BRL": "r$",
    "RUB": "₽ rur руб р",
    "UAH": "₴ грн",
    "KZT": "₸ тг",
    "PLN": "zł",
    "CZK": "kč",
    "INR": "₹",
    "TRY": "₺",
    "KRW": "₩",
    "ILS": "₪ nis",
    "VND": "₫",
    "NGN": "₦",
    "PHP": "₱",
    "THB": "฿",
    "CNY": "元 rmb",
    "JPY": "円",
}
_SHARED_SIGNS = {
    "$": {code for code in _CODES.split() if code.endswith("D")} | {"MXN", "BRL", "ARS", "CLP", "COP"},
    "kr": {"SEK", "NOK", "DKK", "ISK"},
    "¥": {"JPY", "CNY"},
    "¢": set(),
}
_CURRENCIES = (
    {code.lower(): code for code in _CODES.split()}
    | {name: code for code, names in _OTHER_NAMES.items() for name in names.split()}
    | {sign: sign for sign in _SHARED_SIGNS}
)


def currency_named(label: str) -> str:
    """Return a currency's ISO code, or its sign where several share that, or "" if the label is no currency.

    Args:
        label: A code, sign or short name in lower case, such as `usd`, `hk$` or `kč`.
    """
    return _CURRENCIES.get(label) or ("$" if len(label) <= 3 and label.endswith("$") else "")


def may_be_same(first: str, second: str) -> bool:
    """Whether two currencies can be one: `$` can be `CAD`, but `USD` can't.

    Args:
        first: As `currency_named` gives it.
        second: Another.
    """
    return first == second or first in _SHARED_SIGNS.get(second, ()) or second in _SHARED_SIGNS.get(first, ())
