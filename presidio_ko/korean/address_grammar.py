"""Road and lot addresses, as patterns to be compiled with `re.VERBOSE`."""

from presidio_ko.korean.particles import CASE_PARTICLE, WORD_ENDING
from presidio_ko.korean.regions import DISTRICTS, WARDS

_PROVINCE = """(?:서울(?:[ ]?특별시|시)?|전남광주(?:통합특별시|특별시)?|세종(?:특별자치시|시)?
    |(?:부산|대구|인천|광주|대전|울산)(?:[ ]?광역시|직할시|시)?|(?:강원|전북|제주)(?:특별자치도|도)?
    |경기도?|(?:충청|전라|경상)[남북]?도|충[남북]|전남|경[남북])"""

# 중구 and 남구 also end other words, so they are matched apart.
_NAMES = sorted(
    {name for names in (*DISTRICTS.values(), *WARDS.values()) for name in names if len(name) > 2}
)
_DISTRICT_STEM = f"(?:{'|'.join(dict.fromkeys(name[:-1] for name in _NAMES))})"
_LISTED_DISTRICT = f"(?=[가-힣]{{2,4}}[시군구])(?:{'|'.join(_NAMES)})"
_FIRST_DISTRICT = rf"""(?:{_LISTED_DISTRICT}
    |(?<![가-힣])(?:[중동서남북]구
      |(?:[가-힣]{{2}}시|{_DISTRICT_STEM})(?=[ ][가-힣]{{1,4}}구[ ])))"""
_NEXT_DISTRICT = rf"""(?:[ ]{{0,2}}(?:{_LISTED_DISTRICT}|[중동서남북]구
    |(?<=[ ])(?:[가-힣]{{2,4}}[시군구]|{_DISTRICT_STEM})(?=[ ])))"""
_REGION = rf"""(?:(?P<province>{_PROVINCE})(?!대로)(?P<districts>{_NEXT_DISTRICT}{{0,3}})
    |(?P<district>{_FIRST_DISTRICT}){_NEXT_DISTRICT}{{0,2}})"""

# These beginnings and endings belong to the sentence around an address, never to a part of it.
_NO_PARTICLE = f"(?!에[서는도]|으로|까지|부터|입니|이고|인데|이며|(?:[에로]|{CASE_PARTICLE})[ ])"
_ENDS_AS_NOUN = "(?<![에는은를며고요다서게께])(?<![^마]을)(?<!위치한)(?<!소재|으로|한테)"

# A number before one of these is a count (추가로 3개), unless they begin a building's name.
_NOT_A_COUNT = r"""(?![0-9%]|[.:~-][0-9]|,[0-9]{3}(?![0-9동호])
    |[ ]?(?:퍼센트|프로|달러|시간|개월|[십백천만억]?[ ]?원(?![가-힣]{2}))
    |(?:[개명건회년월일시분초세살배위등점권장차대곳번주표십백천만억조]|가지|인(?![데가지근])
      |중[ ]?추돌|(?i:k?m|k?g|cm))(?!지|[가-힣A-Za-z]{1,12}[ ]?[A-Z0-9]{1,4}[동호층]))"""
_NUMBER = rf"""[0-9]{{1,5}}(?:[-의][0-9]{{1,4}}|[ ]?(?:[-의]|다시)[ ]?[0-9]{{1,4}}(?=[ ]?번지))?
    (?:[ ]{{0,2}}번지(?:의?[ ]?[0-9]{{1,3}}[ ]?호)?|(?<=[0-9]{{3}})호|(?![동호층]){_NOT_A_COUNT})"""

_TOWN = rf"(?:{_NO_PARTICLE}[가-힣]{{1,5}}[읍면][ ]?)?"
_VILLAGE = rf"""{_NO_PARTICLE}[가-힣]{{1,6}}?
    (?:[0-9.·]{{0,4}}[동리읍면](?:[ ]?[0-9]가)?+|(?:로[ ]?)?[0-9]가)"""
_ROAD = rf"""{_NO_PARTICLE}(?:[가-힣]|[0-9]{{1,4}}[.·]?[0-9]{{0,2}}(?=[가-힣]{{2}})|[A-Z]{{2,5}})
    [가-힣A-Z0-9.·]{{0,11}}?
    (?:(?<!으)로(?![ ]?[0-9]가[ ]?[0-9]|[0-9]가[ ])|길|거리|(?<=[가-힣]{{2}})[ ][0-9]{{1,2}}길)
    (?:[ ]?[0-9]{{1,4}}(?:-[0-9]{{1,3}})?[ ]?[가-힣]{{0,2}}길)?"""
_STREET = rf"""{_TOWN}(?:
    (?:{_VILLAGE}[ ])?(?P<road>{_ROAD})
    (?:,?[ ]{{0,2}}(?:지하[ ]?)?(?P<number>{_NUMBER})|(?<=[0-9번]길))
  | (?P<village>{_VILLAGE})[ ]?(?:산[ ]?)?(?P<lot>{_NUMBER})
)"""
_NEIGHBOURHOOD = rf"{_TOWN}(?:{_VILLAGE}|{_ROAD})"

_UNIT = r"""(?:(?:제[ ]?|지하[ ]?|지상[ ]?)?(?:[A-Za-z]-?)?[0-9]{1,4}(?:-[0-9]{1,4})?[ ]?
      (?:동(?!안)|층|호실?(?![선점])|F\b)
    |(?:[A-Za-z]|(?<![가-힣])[가나다라마바])동|반지하|지층|지하층|옥탑방?
    |(?<![0-9])[1-9][0-9]{2}-[0-9]{3,4}(?![0-9-]))"""
_BUILDING_ENDING = """(?:아파트|빌딩|타워|빌라|오피스텔|맨션|맨숀|연립|주택|하이츠|[플프]라자|스퀘어
    |팰리스|캐슬|타운|하우스|단지|상가|회관|청사|자이|래미안|푸르지오|힐스테이트|아이파크|더샵
    |편한세상|파크|(?<!고객|상담|민원)(?<!콜)센[터타]|시티|밸리|빌리지|힐[스즈]|레지던스|리조트|호텔|고시[원텔]|기숙사|사옥
    |(?<=[가-힣]{2})(?:마을|주공|[본별신]관)|(?i:apt|tower|building)
    |(?:빌|(?<=[가-힣]{2})(?<!인터)(?<!쇼핑)(?<!리)[뷰몰])(?:(?![가-힣])|(?=에|으?로|입니)))"""
# A builder's brand may stand anywhere in a building's name, as in 래미안솔마루.
_BRAND = "(?:래미안|푸르지오|힐스테이트|아이파크|더샵|편한세상|롯데캐슬|센트레빌|아크로|호반써밋)"
_WORD_ENDS = f"(?={WORD_ENDING}|(?![가-힣]))"
_NOT_A_NAME = """(?!(?:근처|인근|부근|주변|일대|일원|소재|맞은편|건너편|해당|신축|상가|우리|저희
    |[가-힣]{1,6}[한된는던의쪽앞옆뒤])[ ])"""
_WORD = rf"{_NO_PARTICLE}[가-힣A-Za-z0-9&]{{1,20}}?"
_BUILDING = rf"""{_NO_PARTICLE}[가-힣A-Za-z0-9&]{{0,16}}{_BUILDING_ENDING}
    (?:[ ]?[0-9]{{1,2}}(?:차|단지))?"""

#: An address up to its street number or, if it has none, up to where `DETAILS` give the home.
ADDRESS = rf"""(?:{_REGION}[ ]{{0,2}}|(?<![가-힣A-Za-z0-9])(?=[가-힣]))
(?:{_STREET}
  | (?P<home>(?:{_NEIGHBOURHOOD}[ ]?)?(?:{_BUILDING}[ ]?)?)(?=[A-Z0-9]{{1,4}}동[ ]?[0-9]{{1,4}}호)
  | {_NEIGHBOURHOOD}(?=[ ][가-힣A-Za-z0-9]{{2,16}}[ ][A-Z0-9]{{1,4}}[동호](?![선점]))
)"""

#: What follows the street number. Any few words are a building's name when a unit follows them.
DETAILS = rf"""(?:,?[ ]{{0,2}}(?:{_UNIT}
  | (?<![0-9][가-힣])(?!및|또는|연락처|전화|우편|팩스)
    {_WORD}(?:(?<![의로가와과]){_ENDS_AS_NOUN}[ ]{_WORD}){{0,2}}?
    {_ENDS_AS_NOUN}(?<![0-9]),?[ ]?{_UNIT}
  | {_NO_PARTICLE}[가-힣A-Za-z]{{0,8}}{_BRAND}[가-힣]{{0,10}}?{_WORD_ENDS}
  | {_BUILDING}
  | (?<=[0-9지][ ]){_NO_PARTICLE}{_NOT_A_NAME}[가-힣A-Za-z]{{2,10}}{_ENDS_AS_NOUN}
    [ ]{_BUILDING_ENDING}{_WORD_ENDS}
  | (?<=,)\r?\n[ ]{{0,12}}{_UNIT}
  | \([^()\n]{{1,30}}\),?[ ]?{_UNIT}
  | \([가-힣]{{1,6}}[0-9]?[동리가](?:[0-9]가)?(?:[, 0-9][^()\n]{{1,30}})?\)
  | \([가-힣A-Za-z0-9 ]{{0,30}}(?:{_BUILDING_ENDING}|[0-9][동호층])\)
)){{0,6}}"""

#: A Korean address in Latin letters, such as 12, Saesol-ro 3-gil, Mapo-gu, Seoul
ROMANIZED = r"""(?=[0-9AaUuRrSsBb\#])(?<![0-9-])
    (?:(?:(?i:apt\.?|unit|room|suite|bldg\.?)[ ]|\#|(?=[0-9-]{1,9}(?:F|-dong|-ho|,)))
       [0-9]{1,4}(?:-[0-9]{1,4})?(?:F|-dong|-ho)?,?[ ]){0,2}
    (?i:[0-9]{1,5}(?:-[0-9]{1,4})?,?[ ][a-z]{2,25}[ ]?[0-9]{0,3}
      -(?:daero|ro|gil)(?![a-z])(?:[ ][0-9]{1,4}[a-z]{0,4}-gil)?
      (?:,?[ ][a-z]{2,25}-(?:dong|eup|myeon|gun|gu|si|do)(?![a-z])){0,4}
      (?:,?[ ](?:Seoul|Busan|Daegu|Incheon|Gwangju|Daejeon|Ulsan|Sejong))?
      (?:,?[ ][0-6][0-9]{4}(?![0-9]))?(?:,[ ](?:Republic[ ]of[ ]|South[ ])?Korea)?)"""

#: A province and its divisions with no street, as the value of an address field.
PLACE = rf"""{_PROVINCE}(?:[ ][가-힣]{{1,5}}[시군구](?![가-힣])){{1,2}}
    (?:[ ][가-힣0-9]{{1,6}}[읍면동리](?![가-힣])){{0,2}}"""

_SAID = "[일이삼사오육칠팔구]?[십백천][일이삼사오육칠팔구십백]{0,5}"
_SAID_HOME = f"(?:{_SAID}|[일이삼사오육칠팔구가나다])[ ]?동[ ]?{_SAID}[ ]?호"
#: An address whose numbers are said in words: 역삼동 래미안 백이동 천삼백사호.
SPOKEN = rf"""(?<![가-힣])(?:
    {_REGION}[ ]{_NEIGHBOURHOOD}[ ]{_SAID}(?:[ ]?번지)?
    (?:(?:[ ][가-힣]{{2,12}})?[ ](?:{_SAID_HOME}|{_SAID}[ ]?호)|{_WORD_ENDS})
  | (?:{_PROVINCE}[ ])?(?:{_LISTED_DISTRICT}[ ]){{0,2}}
    (?:[가-힣]{{2,4}}동[ ](?:[가-힣]{{2,12}}[ ])?|(?:[가-힣]{{0,8}}{_BRAND}|{_BUILDING})[ ])?
    {_SAID_HOME})"""

#: A line break between two parts of one address, or the plus sign that a URL has for a space.
BREAK = r"""(?=[\r\n+])(?:
    (?<=[가-힣]{2}[시도군구읍면])\r?\n(?=[가-힣0-9]{2,12}(?<=[시군구읍면동리로길])[ ])
  | (?<=[ ][가-힣]{2}[로길])\r?\n(?=[0-9]{1,4}(?![0-9.)]))
  | (?<=[가-힣0-9]{3}[로길])\r?\n(?=[0-9]{1,4}(?![0-9.)]))
  | (?<=[0-9]동)\r?\n(?=[0-9]{1,4}호)
  | \r?\n(?=[0-9]{1,4}동[ ]?[0-9]{1,4}호)
  | (?<=[가-힣0-9])\+(?=[가-힣0-9])
)"""
