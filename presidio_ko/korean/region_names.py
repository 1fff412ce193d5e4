"""Tell the name of a country, province, city or district from an address or a smaller place."""

import re

from presidio_ko.korean.alternatives import any_of, listed
from presidio_ko.korean.regions import (
    COUNTRIES,
    DISTRICTS,
    FORMER_PROVINCES,
    SHORT_PROVINCES,
    WARDS,
)

_AREAS = listed(
    """우리나라 한반도 남북한 수도권 경인 충청 충청도 전라 전라도 경상 경상도 호남 영남 영서 일산
    마산 평양 개성 신의주 함경도 평안도 황해도 아시아 동남아 동남아시아 동아시아 중앙아시아 중동
    유럽 북미 중남미 남미 아프리카 오세아니아 잉글랜드 스코틀랜드 소련 타이완"""
)
_ABROAD = listed(
    """도쿄 동경 오사카 교토 후쿠오카 나고야 삿포로 요코하마 오키나와 홋카이도 베이징 북경 상하이
    상해 칭다오 광저우 선전 톈진 연변 타이베이 하노이 호치민 호찌민 다낭 방콕 치앙마이 마닐라 세부
    자카르타 발리 쿠알라룸푸르 프놈펜 울란바토르 타슈켄트 뉴델리 뭄바이 두바이 이스탄불 모스크바
    블라디보스토크 런던 맨체스터 파리 베를린 뮌헨 프랑크푸르트 로마 밀라노 베네치아 마드리드
    바르셀로나 리스본 암스테르담 브뤼셀 제네바 취리히 비엔나 프라하 부다페스트 바르샤바 아테네
    스톡홀름 뉴욕 워싱턴 보스턴 시카고 시애틀 애틀랜타 샌프란시스코 로스앤젤레스 엘에이 라스베이거스
    캘리포니아 텍사스 플로리다 뉴저지 하와이 괌 사이판 토론토 밴쿠버 상파울루 시드니 멜버른 오클랜드
    카이로"""
)
_IN_ENGLISH = listed(
    """seoul busan daegu incheon gwangju daejeon ulsan sejong jeju gyeonggi gangwon tokyo osaka
    beijing shanghai hongkong singapore hanoi bangkok london paris berlin newyork losangeles la
    chicago seattle sanfrancisco california texas toronto sydney us uk america unitedkingdom canada
    australia germany france italy spain russia india vietnam thailand taiwan philippines indonesia
    northkorea asia europe"""
)
_DISTRICTS = {name for names in (*DISTRICTS.values(), *WARDS.values()) for name in names}
_PROVINCES = {*SHORT_PROVINCES, *SHORT_PROVINCES.values(), *FORMER_PROVINCES}
# People say 수원 and 강남 for 수원시 and 강남구.
_WITHOUT_ENDING = {name[:-1] for name in _DISTRICTS if len(name) > 2}
_NAMES = {*COUNTRIES, *_AREAS, *_ABROAD, *_IN_ENGLISH, *_PROVINCES, *_DISTRICTS, *_WITHOUT_ENDING}
_REGIONS = re.compile(f"(?:{any_of(_NAMES)}(?:시|주|권|지역|지방)?){{1,4}}")
_JOINTS = re.compile(r"[\s,.·/]")
_LONGEST = 60


def is_region(place: str) -> bool:
    """Whether folded `place` names nothing smaller than a district, as 경기도 성남시 does."""
    return len(place) <= _LONGEST and bool(_REGIONS.fullmatch(_JOINTS.sub("", place).lower()))
