"""The titles that are written after a name: 김하늘 과장, 김하늘 씨."""

from presidio_ko.korean.alternatives import any_of, listed

#: Ranks and professions.
RANKS = listed(
    """사원 주임 계장 대리 과장 차장 부장 팀장 실장 국장 본부장 센터장 지점장 점장 소장 이사 상무
    전무 부사장 사장 대표이사 대표 부회장 회장 이사장 위원장 위원 원장 총장 학장 교장 교감 선임 책임
    수석 매니저 연구원 주무관 사무관 서기관 교수 교사 강사 박사 기자 변호사 회계사 세무사 노무사
    판사 간호사 약사 기사 감독 코치 목사"""
)
#: Forms of address, which say nothing of a person's work.
HONORIFICS = listed(
    """님 씨 군 양 귀하 여사 선생 고객 회원 환자 학생 선배 후배 언니 오빠 누나 형 어르신 할머니
    할아버지 어머니 아버지 드림 올림"""
)
TITLES = RANKS + HONORIFICS

#: A pattern for any title.
TITLE = any_of(TITLES)
#: A pattern for the titles that cannot be the last syllable of a name, as 양, 군 and 형 can.
CLEAR_TITLE = any_of(title for title in TITLES if len(title) > 1 or title in "님씨")
