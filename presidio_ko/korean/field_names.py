"""What a field's name says of its value: form labels, column headers, JSON and SQL keys."""

import re
from itertools import product

from presidio_ko.entities import ENTITIES

# Kinds of field that are not entities.
NOT_PERSONAL = "not personal"  # an order number, an amount: the value stays
VERSION = "version"
EXPIRY = "expiry"  # of a card, but also of a coupon or a session
BARE_ID = "id"  # a login or a row key; only the value can tell
ROLE = "role"  # 담당자, 신청인: a person, but often given as a team or as "미정"

_KOREAN = {
    "PERSON": """이름 성명 성함 실명 본명 고객명 회원명 환자명 학생명 직원명 사원명 사용자명
        영문명 한글명 한자명 한자성명 성씨 姓名 氏名 예금주 예금주명""",
    ROLE: """담당자 신청인 신청자 동의자
        작성자 수령인 수령자 수취인 받는분 받는사람 보내는분 보내는사람
        보낸사람 수신자 수신인 발신자 발신인 주문자 구매자 예약자 입금자 송금인 명의자 가입자
        계약자 피보험자 수익자 보호자 배우자 대표자 대표이사 임대인 임차인 매도인 매수인 채권자
        채무자 보증인 원고 피고 피고인 피의자 피해자 고소인 진술인 참고인 신고인 신고자 민원인
        청구인 대리인 위임인 수임인 세대주 소유자 소유주 차주 운전자 근로자 지원자 응시자 참석자
        참가자 대상자 수검자 환자 담당의 주치의 기안자 결재자 검토자 승인자 확인자 요청자 납세자
        탑승객 투숙객 방문자 서명자""",
    "LOCATION": "주소 주소지 거주지 배송지 소재지 등록기준지 본적 수령지 송달장소 사는곳 住所",
    "KR_POSTAL_CODE": "우편번호 우편코드 우편no 기초구역번호 집코드",
    "DATE_OF_BIRTH": """생년월일 생일 생신 출생 출생일 출생일자 출생연월일 출생년월일 생년
        출생연도 출생년도 태어난날 生年月日 주민번호앞자리 주민등록번호앞자리""",
    "PHONE_NUMBER": """전화 연락처 휴대폰 핸드폰 휴대전화 폰번호 폰번 전번 팩스 안심번호 직통
        발신번호 수신번호 회신번호 비상연락망 대표번호 내선번호 내번호 제번호""",
    "EMAIL_ADDRESS": "이메일 메일 메일주소 이메일주소 전자우편 전자우편주소",
    "KR_RRN": "주민등록번호 주민번호 주민등록증 민증 민번 실명번호",
    "KR_FRN": "외국인등록번호 외국인번호 외국인등록증 거소신고번호 거소번호",
    "KR_PASSPORT": "여권",
    "KR_DRIVER_LICENSE": "운전면허 운전면허증 면허증 면허번호",
    "KR_BRN": "사업자등록번호 사업자번호 사업자등록증",
    "KR_CRN": "법인등록번호 법인번호 법인등기번호",
    "KR_HEALTH_INSURANCE": """건강보험증 의료보험증 건강보험번호 의료보험번호 보험증번호 건보번호
        증번호""",
    "KR_CUSTOMS_CODE": "통관고유부호 통관고유번호 통관부호 통관번호",
    "KR_VEHICLE_PLATE": "차량번호 차번호 차량등록번호 자동차번호 자동차등록번호 번호판",
    "KR_CI": "연계정보 중복가입확인정보",
    "KR_IPIN": "아이핀 마이핀 아이핀아이디 아이핀id 아이핀계정 가상주민번호 가상식별번호",
    "US_SSN": "사회보장번호 소셜번호 소셜넘버",
    "KR_BANK_ACCOUNT": "계좌 통장 입금처",
    "CREDIT_CARD": "카드",
    "CRYPTO": "지갑주소 코인주소 입금주소 출금주소",
    "CARD_EXPIRY": """카드유효기간 카드유효기한 카드만료일 카드만료월 카드만료년월 카드유효년월
        카드유효연월""",
    EXPIRY: "유효기간 유효기한 유효년월 유효연월 만료년월 만료연월",
    "CARD_CVC": "보안코드 카드보안코드 카드보안번호 카드확인코드 카드검증값 씨브이씨 씨브이브이",
    "USER_ID": """아이디 계정 계정명 로그인id 사용자id 회원id 고객id 유저id 접속id 계정id 카톡id
        유저명 유저네임""",
    "EMPLOYEE_ID": "사번 직번 교번 군번 행번 인사번호",
    "SUBSCRIBER_ID": """가입번호 가입계약번호 가입자식별번호 가입자관리번호 서비스계약번호
        서비스관리번호 회선관리번호 유심일련번호 유심카드번호""",
    "GENERIC_ID": """회원번호 고객번호 환자번호 환자등록번호 환자id 차트번호 병록번호 의무기록번호
        학번 수험번호 응시번호 멤버십번호 증권번호 보험번호 납부자번호 수용번호 조합원번호 고객코드
        회원코드 자격증번호 의사면허번호 약사면허번호 간호사면허번호 신분증번호 개인식별번호""",
    "SECRET": """비밀번호 비번 패스워드 암호 인증번호 인증코드 핀번호 api키 비밀키 시크릿 시크릿키
        액세스키 인증키 토큰 복구코드 현관번호""",
    "IP_ADDRESS": "아이피 아이피주소 ip주소 서버주소 접속주소",
    "MAC_ADDRESS": "맥주소 mac주소 맥어드레스 물리적주소",
    "IMEI": "단말기식별번호 단말기고유번호",
    "DEVICE_SERIAL": "시리얼 씨리얼 제품일련번호 차대번호 광고id 광고식별자 기기식별자",
    "URL": "홈페이지 홈페이지주소 웹사이트 사이트주소 웹주소 블로그주소 인터넷주소 url주소",
    "ORGANIZATION": """소속 부서 부서명 팀명 회사 회사명 직장 직장명 근무처 상호 상호명 법인명
        업체명 기관명 소속기관 소속팀 학교 학교명 출신교 학과 동아리""",
    "POSITION": "직위 직급 직책 직함 계급",
    "AGE": "나이 만나이 연령 연세",
    "SALARY": "급여 급여액 연봉 월급 기본급 실수령액 시급 일당 임금 연소득 월소득 보수월액",
    "SENSITIVE_ATTRIBUTE": """종교 혈액형 병명 진단명 질환명 상병명 병력 과거력 기저질환 장애유형
        장애등급 지지정당 성적지향 범죄경력""",
    "PORT": """포트 접속포트 서버포트 서비스포트 내부포트 외부포트 출발지포트 목적지포트 원격포트
        통신포트 수신포트 허용포트 사용포트""",
    VERSION: "버전 버젼 펌웨어 빌드 릴리스 릴리즈 패치",
    NOT_PERSONAL: """주문번호 주문id 접수번호 송장 운송장 등기번호 배송번호 택배번호 예약번호
        발주번호 발주서 문서번호 관리번호 사건번호 공고번호 민원번호 계약번호 거래번호 결제번호
        전표번호 청구번호 청구서번호 영수증번호 견적번호 티켓번호 요청번호 신청번호 처방번호
        참조번호 추적번호 출원번호 특허번호 허가번호 신고번호 쿠폰 상품권 상품번호
        상품코드 제품번호 제품코드 품목코드 부품번호 자산번호 로트번호 제조번호 품번 모델 모델명
        바코드 인보이스 오류코드 에러코드 일련번호 순번 연번 금액 합계 총액 잔액 단가 가격 매출
        수량 조회수 타임스탬프 좌표 위도 경도 상품명 제품명 품명 파일명 주문일 주문일자 작성일
        등록일 가입일 입사일 발급일 계약일 접수일 결제일 기념일 설립일 만료일 시행일 발생일""",
}
_DEVICES = "기기 단말 단말기 디바이스 셋톱박스 셋탑박스 셋톱 모뎀 공유기"
_NUMBER = "번호 넘버 코드 no id #"
# Any word of the first list with any of the second: 승인No, 직원 코드, 모뎀 제조번호.
_COMPOUNDS = (
    ("TRANSACTION_APPROVAL_ID", "승인", _NUMBER),
    ("EMPLOYEE_ID", "사원 직원 사원증 공무원 교원 근로자", _NUMBER),
    ("SUBSCRIBER_ID", "가입자 구독자 회선 유심 이심", "번호 넘버 코드 no id"),
    ("DEVICE_SERIAL", _DEVICES, "번호 no id 고유번호 식별번호"),
    ("DEVICE_SERIAL", f"{_DEVICES} 장비 장치 노트북 태블릿 휴대폰 핸드폰", "일련번호 제조번호"),
)
# These also end everyday words (리포트, 나비번데기), so they must start a word.
WORD_INITIAL = frozenset(
    ("포트", "나이", "연세", "비번", "전번", "민번", "교번", "증번호", "차번호", "실명", "상호",
     "원고", "차주", "일당", "시급", "임금", "경도", "위도", "본적", "병력",
     "생신", "직번", "행번", "집코드", "내번호", "제번호")
)  # fmt: skip

_ENGLISH = {
    "PERSON": "fullname firstname lastname givenname familyname surname realname",
    "LOCATION": "address addr street addressline addressdetail addrdetail addrdtl juso",
    "KR_POSTAL_CODE": "zip zipcode postal postcode postcd postno postnum zonecode zoneno",
    "DATE_OF_BIRTH": """dob birth birthday birthdate dateofbirth birthdt birthymd brthdy brdt bday
        born birthyear birthtime""",
    "PHONE_NUMBER": """phone telephone tel mobile cell cellphone hp fax contact msisdn mdn ctn
        mbtlnum mphone handphone""",
    "EMAIL_ADDRESS": "email mail emailaddress emailaddr mailaddress mailaddr eml",
    "KR_RRN": "rrn jumin residentno residentnumber residentid residentregistration ihidnum",
    "KR_FRN": "frn alienregistration foreignerregistration foreignerno",
    "KR_PASSPORT": "passport",
    "KR_DRIVER_LICENSE": """driverlicense driverslicense driverlicence drivinglicense licenseno
        licensenumber dlno""",
    "KR_BRN": "brn bizno bizrno bizregno businessno businessnumber businessregistration",
    "KR_CRN": "crn corpno corpregno jurirno corporateregistration",
    "KR_HEALTH_INSURANCE": "healthinsurance nhis",
    "KR_CUSTOMS_CODE": "pccc customscode customsid",
    "KR_VEHICLE_PLATE": "plate licenseplate carno carnum carnumber vehicleno vehiclenumber",
    "KR_CI": "ci di conninfo dupinfo",
    "KR_IPIN": "ipin mypin",
    "US_SSN": "ssn socialsecurity",
    "KR_BANK_ACCOUNT": "account acct acnt accno bankaccount iban",
    "CREDIT_CARD": "card creditcard ccnum ccnumber",
    "CRYPTO": "walletaddress walletaddr",
    "CARD_EXPIRY": """cardexpiry cardexp cardexpdate cardexpiration ccexp validthru goodthru
        expmonth expyear expmm expyy expirymonth expiryyear expirationmonth expirationyear""",
    EXPIRY: """exp expiry expire expiration expdate expdt expym expyymm expirydate expirydt
        expiredate expiredt expireym expirationdate validdate validdt validym validterm""",
    "CARD_CVC": "cvc cvv cvn securitycode cardverification",
    "TRANSACTION_APPROVAL_ID": """approvalno approvalnumber approvalcode approvalid approvalnum
        approvalcd approveno apprno apprnum apprcd apprvno aprvno applnum authno authnum authcode
        authcd authorizationcode authorizationno authorizationnumber""",
    "USER_ID": "user userid usrid username login loginid uid accountid screenname",
    "EMPLOYEE_ID": """empno empid empnum empcd empcode emplid emplno employeeid employeeno
        employeenum employeenumber employeecode staffid staffno staffnumber staffcode personnelno
        personnelnumber pernr sabun""",
    "SUBSCRIBER_ID": """subscriberid subscriberno subscribernumber subsid subsno subscrno scrbrno
        svcmgmtno svcmgmtnum imsi iccid usim simno simserial""",
    "GENERIC_ID": """memberid memberno membernumber mbrno customerid customerno customernumber
        custid custno patientid patientno mrn chartno studentid studentno policyno""",
    "SECRET": """password passwd pwd pw passphrase passcode secret secretkey apikey accesskey
        privatekey token otp pin sessionid jsessionid""",
    "IP_ADDRESS": "ip ipaddress ipaddr ipv remoteaddr remoteaddress dns gateway",
    "MAC_ADDRESS": "mac macaddress macaddr bssid",
    "IMEI": "imei",
    "DEVICE_SERIAL": """serial sn deviceid deviceno devicenumber deviceuuid androidid
        advertisingid adid gaid idfa idfv udid stbid vin""",
    "URL": "url homepage website",
    "ORGANIZATION": "company organization employer department dept team school affiliation",
    "POSITION": "position jobtitle",
    "AGE": "age",
    "SALARY": "salary wage annualincome",
    "SENSITIVE_ATTRIBUTE": "religion bloodtype diagnosis disease disability",
    "PORT": "port srcport dstport dport spt dpt",
    VERSION: "version ver build firmware release sdk",
    NOT_PERSONAL: """order invoice ticket ref reference tracking trace txn transaction request
        seq sku isbn ean barcode model amount amt price total qty count timestamp ts ms size bytes
        lat lng latitude longitude maxage""",
}
_NUMBER_WORDS = frozenset(("no", "num", "number", "nbr", "code", "cd", "id", "value", "enc"))
_NAME_WORDS = frozenset(("name", "nm"))
_WHOSE_NAME = re.compile(
    """user|usr|cust|customer|client|member|mbr|mem|emp|employee|staff|patient|student|person|owner
    |buyer|seller|sender|sndr|receiver|rcvr|recv|recipient|holder|depositor|applicant|author|writer
    |manager|mgr|guardian|driver|passenger|guest|contact|orderer|payer|ceo|kor|korean|eng|english""",
    re.VERBOSE,
)
# What 이름 may follow when it is not the name of a person.
_THING = re.compile(
    """(?:파일|폴더|상품|제품|품목|메뉴|회사|업체|가게|매장|지점|부서|팀|학교|기관|은행|프로젝트
    |서비스|서버|앱|모델|변수|함수|클래스|컴포넌트|테이블|필드|항목|도메인|브랜드|행사|과목|강의
    |노래|영화|건물|그룹|모임|강아지|고양이|반려동물|캐릭터|지갑|메모리)의?[ ]?$""",
    re.VERBOSE,
)
_CAMEL_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_DECORATION = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[^가-힣A-Za-z]")
_LONGEST_NAME = 64


def _by_word(vocabulary: dict[str, str]) -> dict[str, str]:
    return {word: kind for kind, words in vocabulary.items() for word in words.split()}


KOREAN_FIELDS = {
    stem + ending: kind
    for kind, stems, endings in _COMPOUNDS
    for stem, ending in product(stems.split(), endings.split())
} | _by_word(_KOREAN)
_ENGLISH_FIELDS = _by_word(_ENGLISH)
_NOT_NUMBERED = frozenset(("PERSON", ROLE, "LOCATION", "ORGANIZATION", "POSITION", "SALARY"))


def entity_of_field(name: str) -> str | None:
    """The entity that a column or key called `name` holds, or None if it names no personal data.

    The end of the name decides: `보호자 연락처` is a phone number, `연락처 공개 여부` is nothing.
    """
    kind = kind_of_field(name)
    return "PERSON" if kind == ROLE else kind if kind in ENTITIES else None


def kind_of_field(name: str) -> str | None:
    """As `entity_of_field`, but it may also answer with one of the kinds that are no entity."""
    if len(name) > _LONGEST_NAME:
        return None
    bare = _DECORATION.sub("", name).lower()
    if not bare.isascii() and (kind := _korean_kind(bare)):
        return kind
    if bare[-1:].isascii():
        return english_kind(re.sub(r"\([^()]*\)", "", name))
    return None


def _korean_kind(name: str) -> str | None:
    if kind := _kind_by_ending(name):
        return kind
    if name.endswith(("번호", "넘버", "no")):
        if kind := _kind_by_ending(name[:-2] + "번호"):
            return kind  # 차트No
        kind = _kind_by_ending(name[:-2])
        return None if kind in _NOT_NUMBERED else kind
    return ROLE if name.endswith("명") and _kind_by_ending(name[:-1]) == ROLE else None


def _kind_by_ending(name: str) -> str | None:
    for start in range(len(name) - 1):
        word = name[start:]
        if word in KOREAN_FIELDS and not (start and word in WORD_INITIAL):
            return None if names_a_thing(name[:start], word) else KOREAN_FIELDS[word]
    return None


def names_a_thing(before: str, word: str) -> bool:
    """Whether the label `word` is about a thing that the text `before` it ends with."""
    return word == "이름" and bool(_THING.search(before))


def english_kind(name: str) -> str | None:
    """The kind of a name in Latin letters, in any case and with any separators."""
    words = [word.lower() for word in _CAMEL_WORDS.findall(name)[-5:]]
    if not words:
        return None
    if kind := _kind_by_last_words(words):
        return kind
    *qualifiers, last = words
    if last in _NAME_WORDS:
        if not qualifiers or _WHOSE_NAME.fullmatch(qualifiers[-1]):
            return "PERSON"
        return "ORGANIZATION" if _kind_by_last_words(qualifiers) == "ORGANIZATION" else None
    if last in _NUMBER_WORDS:
        if not qualifiers:
            return BARE_ID if last == "id" else None
        kind = _kind_by_last_words(qualifiers)
        return None if kind in _NOT_NUMBERED else kind
    return _kind_of_joined(last)


def _kind_by_last_words(words: list[str]) -> str | None:
    for start in range(len(words)):
        if kind := _ENGLISH_FIELDS.get("".join(words[start:])):
            return kind
    return None


def _kind_of_joined(word: str) -> str | None:
    """`telno`, `custnm`: a name written without a break between its words."""
    for ending in ("no", "num", "number", "nm", "name"):
        if word.endswith(ending) and len(word) > len(ending) + 1:
            return english_kind(f"{word[: -len(ending)]}_{ending}")
    return None
