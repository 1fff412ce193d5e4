// What each policy is for, in an officer's words.

const PURPOSES = {
  disclosure: ["외부 공개용", "모든 값을 ■■■로 덮습니다. 시·도와 시·군·구 이름은 남깁니다."],
  placeholder: ["유형만 남기기", "값을 지우고 그 자리에 <PERSON> 같은 유형 표시를 남깁니다."],
  mask: ["일부만 가리기", "김*늘처럼 값의 일부를 별표로 가립니다. 나머지 글자는 보입니다."],
  chat: ["AI에 질문하기 (번호로 바꿈)", "값을 [인물1]처럼 번호로 바꿉니다. 시·도와 시·군·구 이름은 남깁니다."],
  llm: ["AI에 보내고 되돌리기 (가명)", "값을 자연스러운 가명으로 바꿉니다. AI의 답은 ‘되돌리기’에서 원래 값으로 바꿀 수 있습니다."],
  rag: ["검색·분석 자료 만들기", "같은 값을 어느 문서에서나 같은 기호로 바꿔, 가린 채로 찾고 이을 수 있게 합니다."],
  department: ["이름을 부서로 바꾸기", "직원 이름을 소속 부서로 바꾸고, 다른 값은 유형만 남깁니다."],
  search: ["부서별 검색 자료 만들기", "값을 지우고 유형만 남깁니다. 검색에 쓰는 부서 정보는 내려받는 파일에 넣지 않습니다."],
};

const LACKS = {
  key: "API 키 필요",
  vault: "서버에 원래 값 보관소 없음",
  directory: "서버에 직원 명부 없음",
};

/** A `title` and a sentence `about` it. */
export function describePolicy({ same_as: sameAs, name, preset, lacks }) {
  const [title, about] = PURPOSES[sameAs] ?? [`기관에서 정한 방식 (${name})`, "관리자가 서버에 정해 둔 규칙대로 가립니다."];
  const remark = lacks ? ` — ${LACKS[lacks]}` : preset === null ? " — 기본" : "";
  return { title: title + remark, about };
}
