import pytest

from presidio_ko.korean.field_names import entity_of_field

NAMES = {
    "PERSON": "성명|성 명|고객명|이름(한글)|담당자|수령인명|보호자 이름|name|Full Name|custNm|CUSTNM|receiver_name",
    "PHONE_NUMBER": "연락처|연락처2|보호자 휴대폰 번호|전화번호|TEL|telno|mobile_phone_number|HP_NO",
    "EMAIL_ADDRESS": "이메일 주소|E-mail|email_address|담당자 email",
    "LOCATION": "주소|배송지 주소|addr1|homeAddress",
    "IP_ADDRESS": "IP 주소|접속 IP|client_ip|ipAddress",
    "KR_RRN": "주민등록번호|주민 번호|jumin_no|RRN",
    "KR_BANK_ACCOUNT": "계좌번호|환불 계좌|acct_no|accountNumber",
    "DATE_OF_BIRTH": "생년월일|date_of_birth|DOB|birthDt",
    "USER_ID": "아이디|사용자 ID|username|login_id",
    "EMPLOYEE_ID": "사번|emp_no|사원No|직원 코드",
    "SUBSCRIBER_ID": "서비스관리번호|구독자 ID|svcMgmtNum",
    "DEVICE_SERIAL": "단말기 제조번호|셋톱박스 번호|android_id",
    "TRANSACTION_APPROVAL_ID": "승인번호|승인 No.|applNum|auth_no",
    "CARD_EXPIRY": "카드 유효기한|exp_month",
    "KR_IPIN": "가상주민번호|i-PIN ID",
    "SECRET": "비밀번호|계좌 비밀번호|DB_PASSWORD|X-Api-Key",
    "ORGANIZATION": "회사명|부서|dept_name|company",
    "SALARY": "연봉|salary",
    None: "상품명|파일 이름|file_name|productName|hostname|주문번호|order_id|id|리포트|메일 수신 여부|회사번호|dept_code|비고|유효기간|제조번호|진행번호|금액||123",
}


@pytest.mark.parametrize(
    ("name", "entity"),
    [(name, entity) for entity, names in NAMES.items() for name in names.split("|")],
)
def test_a_field_name_gives_its_entity(name, entity):
    assert entity_of_field(name) == entity
