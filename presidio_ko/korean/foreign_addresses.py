"""Street addresses of other countries, as patterns to be compiled with `re.VERBOSE`."""

_WORD = r"[A-ZÀ-Þ][a-zß-ÿA-Z'.-]{1,24}+"
_WORDS = rf"{_WORD}(?:[ ]{_WORD}){{0,2}}"
_STREET = "(?i:street|st|avenue|ave|road|rd|boulevard|blvd|lane|parkway|pkwy)(?![A-Za-z])"
# These also end the names of products and institutions, so a unit or a town must follow.
_OTHER_STREET = """(?i:drive|dr|ln|court|ct|way|place|pl|terrace|ter|circle|cir|highway|hwy|trail
    |square|sq|crescent|close|gardens|loop)(?![A-Za-z])"""
_UNIT = r"""(?:(?i:apt|apartment|suite|ste|unit|flat|floor|room|rm)\.?[ ]?\#?|\#)
    (?:[A-Z]?-?[0-9]{1,5}(?:-[0-9]{1,4})?[A-Z]?|[A-Z](?![a-z]))"""
_COMMA = r"(?:\.?,[ ]?|\.?,?\r?\n|\.?[ ])"
_POSTCODE = r"""(?:[A-Z]{2,3}[ ](?:[A-Z][0-9][A-Z][ ]?[0-9][A-Z][0-9]|[0-9]{4})
    |(?:[A-Z]{2}[ ])?[0-9]{5,6}(?:-[0-9]{4})?
    |[A-Z]{1,2}[0-9][0-9A-Z]?[ ][0-9][A-Z]{2})(?![0-9A-Za-z])"""
_COUNTRY = r"(?:,[ ](?:USA?|UK|United[ ](?:States|Kingdom)|Canada|Australia|Germany|France)\b)?"
_TOWN = rf"""(?:(?:{_COMMA}{_WORDS}){{1,2}}?{_COMMA}{_POSTCODE}
    |\.?,[ ]{_WORDS}(?<!\.)(?:,[ ][A-Z]{{2}}\b)?)"""

#: 77 Pine Hollow Ave, Apt 4, Austin, TX 78701. Britain, Canada and Australia write much the same.
ENGLISH = rf"""(?=[0-9AaSsUuFfRr\#])
    (?:{_UNIT},?[ ]|(?i:unit|flat)[ ]|(?<![0-9A-Za-z.,:/-]))
    [0-9]{{1,6}}[A-Z]?(?:[-/][0-9]{{1,4}})?[ ]
    (?:(?:{_WORD}|[NSEW]\.?|[0-9]{{1,3}}(?:st|nd|rd|th))[ ]){{1,4}}(?=[A-Z])
    (?:{_STREET}|{_OTHER_STREET}(?=(?:[ ][NSEW]{{1,2}})?(?:{_COMMA}{_UNIT}|{_TOWN})))
    (?:[ ](?:[NS][EW]|[NSEW])\b)?(?:{_COMMA}{_UNIT})?{_TOWN}?{_COUNTRY}
    | (?<![0-9A-Za-z.,:/-])[0-9]{{1,6}}[ ](?:[a-z]{{2,20}}+[ ]){{1,4}}(?:{_STREET}|{_OTHER_STREET})
      \.?,[ ][a-z]{{2,20}}+(?:[ ][a-z]{{3,20}}+){{0,2}},?[ ][a-z]{{2}}[ ][0-9]{{5}}(?![0-9])
    | P\.?O\.?[ ]Box[ ][0-9]{{1,6}}{_TOWN}?{_COUNTRY}"""

_CODE_AND_TOWN = rf"(?:,?[ ][0-9]{{4,5}}[ ]{_WORD}(?<!\.))"
#: Lindenstraße 12, 10969 Berlin, and 12 rue des Lilas, 75019 Paris.
CONTINENTAL = rf"""(?<![\w-])(?:
    (?:[A-ZÄÖÜ][a-zß-ÿ-]{{2,24}}(?:stra(?:ß|ss)e|str\.|weg|platz|allee|gasse|straat)
      |{_WORD}[ ]Stra(?:ß|ss)e)[ ][0-9]{{1,4}}[a-z]?{_CODE_AND_TOWN}?
    | [0-9]{{1,4}},?[ ](?i:rue|avenue|boulevard|quai)(?:[ ][a-zà-ÿ]{{2,3}}){{0,2}}[ ](?:[dl]')?
      {_WORDS}{_CODE_AND_TOWN}?
    | (?:Via|Calle|Rua)[ ]{_WORDS},?[ ][0-9]{{1,4}}{_CODE_AND_TOWN}
    ){_COUNTRY}"""

_IDEOGRAPH = "[\u4e00-\u9fff\u3040-\u30ff]"
#: 東京都新宿区西新宿2-8-1, and 北京市朝阳区建国路88号.
EAST_ASIAN = rf"""(?<!{_IDEOGRAPH}){_IDEOGRAPH}{{1,8}}[都道府県省市][ ]?
    {_IDEOGRAPH}{{1,8}}[市区區郡町县][ ]?
    {_IDEOGRAPH}{{0,12}}[ ]?[0-9]{{1,4}}(?:(?:-|丁目|番地?|[号號栋弄])[0-9]{{0,4}}){{1,4}}室?"""
