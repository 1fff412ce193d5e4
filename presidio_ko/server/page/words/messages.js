// Failures, warnings and progress in Korean. The server's messages are English, so the usual ones
// are recognized here, and any other is shown as it came after a Korean sentence.

import { withinName } from "./places.js";

export const count = (number) => number.toLocaleString("ko");
export const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString("ko", { maximumSignificantDigits: 3 })}MB`;

const REASONS = {
  offline: "서버에 연결할 수 없습니다.",
  timeout: "서버가 오랫동안 응답하지 않습니다.",
  cancelled: "작업을 취소했습니다.",
  unreadable: "파일을 열 수 없습니다. 폴더라면 안의 파일을 골라 주세요.",
  401: "올바른 API 키가 필요합니다.",
  403: "권한이 없습니다.",
  409: "화면에 보인 결과와 같은 결과를 만들 수 없습니다.",
  413: "한 번에 보낼 수 있는 크기를 넘습니다. 문서를 나눠 주세요.",
  503: "서버가 지금 처리할 수 없습니다. 잠시 뒤에 다시 시도하세요.",
};

const UNITS = { characters: "자", pages: "쪽", files: "개 파일", findings: "곳의 개인정보", "cells and paragraphs": "개의 셀·문단" };

function pastLimit(_, limit, unit) {
  const amount = unit === "bytes" ? megabytes(Number(limit.replaceAll(",", ""))) : limit + UNITS[unit];
  return `이 화면에서는 ${amount}까지만 다룰 수 있습니다. 나눠서 열어 주세요.`;
}

const PARTS = {
  thumbnail: "미리 보기 그림",
  image: "그림",
  "SVG image": "SVG 그림",
  "embedded object": "삽입된 개체",
  "embedded font": "내장 글꼴",
  "script or control": "매크로·컨트롤",
  "pivot or slicer part": "피벗 테이블 자료",
  "printer setting": "프린터 설정",
  signature: "전자 서명",
  "log of changes": "변경 기록",
  "part of an unknown kind": "알 수 없는 부분",
};

function dropped(_, parts) {
  const named = parts.replace(/(\w[\w ]*) \((\d+)\)/g, (_, kind, number) => `${PARTS[kind] ?? kind} ${number}개`);
  return `검사할 수 없어 결과에서 뺍니다: ${named}`;
}

const KNOWN = [
  [/^It is past the page's limit of ([\d,]+) ([a-z ]+)\.$/, pastLimit],
  [/^It is encrypted.*/, "암호가 걸린 파일입니다. 암호를 풀어 저장한 뒤 다시 열어 주세요."],
  [/^It is damaged.*/, "손상되었거나 보안(DRM)이 걸린 파일이어서 읽을 수 없습니다."],
  [/^Its type is unknown.*/, "읽을 수 없는 파일 형식입니다."],
  [/^Files of type (\S+) are not read\. Save it as (\w+).*/, "$1 파일은 읽을 수 없습니다. $2 형식으로 저장해서 열어 주세요."],
  [/^Files of its type cannot be restored\.$/, "PDF, HWP와 그림 파일은 되돌릴 수 없습니다. 글을 복사해 붙여 넣으세요."],
  [/^(?!In ).*(Give --ocr\.|Tesseract).*/s, "그림 속 글자를 읽어야 검사할 수 있습니다. ‘그림 속 글자도 읽기’가 보이면 켜고, 없으면 서버에 글자 인식(OCR) 프로그램을 설치해야 합니다."],
  [/^It (is not UTF-8|holds binary data).*/, "글자가 깨져 읽을 수 없습니다. UTF-8로 저장해서 열어 주세요."],
  [/^The page cannot show a policy that drops.*/, "서버의 기본 방식이 표의 열이나 행을 지우도록 되어 있어, 이 화면에서는 파일을 검토할 수 없습니다."],
  [/^(Images|Pictures) were kept but not read \((\d+)\).*/, "그림 $2개는 읽지 않았고 결과에 그대로 들어갑니다."],
  [/^Pictures and drawings were not read on pages: (.*?)\. .*/, "$1쪽의 그림은 읽지 않았고 결과에 그대로 들어갑니다."],
  [/^OCR had low confidence.*pages: (.*)\.$/, "$1쪽은 글자를 제대로 읽지 못해 개인정보가 남았을 수 있습니다."],
  [/^OCR had low confidence in images \((\d+)\).*/, "그림 $1개는 글자를 제대로 읽지 못해 개인정보가 남았을 수 있습니다."],
  [/^Fields, stamps and marks could not be drawn.*Pages: (.*)\.$/, "$1쪽의 입력란, 도장과 표시는 결과에서 빠지고, 그 밑에 가려져 있던 내용이 드러납니다."],
  [/^Handwriting was kept but not read \((\d+)\).*/, "손글씨 $1개는 읽지 않았고 결과에 그대로 들어갑니다."],
  [/^Embedded objects were not read, and are left out \((\d+)\)\.$/, "삽입된 개체 $1개는 읽지 않았고 결과에서 뺍니다."],
  [/^In HWP a value keeps its length.*/, "HWP 파일에서는 길이가 달라지는 값을 ■나 *로 가립니다."],
  [/^It has tracked changes, which cannot.*/, "변경 내용 추적이 남은 HWP 파일입니다. 한글에서 HWPX로 저장해서 열어 주세요."],
  [/^Attachments were not read, and are left out \((\d+)\)\.$/, "첨부 파일 $1개는 읽지 않았고 결과에서 뺍니다."],
  [/^Formulas were replaced by their results \((\d+)\)\.$/, "수식 $1개를 계산된 값으로 바꿉니다."],
  [/^Text that does not show was left out.*Pages: (.*)\.$/, "$1쪽의 눈에 보이지 않는 글자는 결과에서 뺐습니다."],
  [/^Dropped: (.*)\.$/, dropped],
  [/^In (.*?): (It is left out\. )?(.*)/, (_, within, leftOut, cause) => `${withinName(within)}: ${leftOut ? "읽지 못해 결과에서 뺍니다. " : ""}${known(cause) ?? cause}`],
  [/^Tokens that are unknown.*\((\d+)\)\.$/, "$1곳은 되돌리지 못했습니다. 다른 보관 구역의 값이거나, 고쳐졌거나, 지워진 값입니다."],
];

function known(message) {
  const [pattern, korean] = KNOWN.find(([each]) => each.test(message)) ?? [];
  return pattern && message.replace(pattern, korean);
}

export function describeFailure({ reason, message }) {
  const other = reason === 422 ? "이 내용은 처리할 수 없습니다." : "서버에서 오류가 났거나 파일이 손상되었습니다.";
  return known(message) ?? REASONS[reason] ?? `${other} (${message || reason})`;
}

export const describeWarning = (message) => known(message) ?? `확인이 필요한 부분이 있습니다: ${message}`;

export const FAILED_STEPS = {
  reading: "문서를 검사하지 못해 승인할 수 없습니다.",
  matches: "추가한 값을 찾지 못해 승인할 수 없습니다.",
  preview: "결과를 만들지 못해 승인할 수 없습니다.",
  approved: "승인하지 못했습니다.",
};

export const NOTICES = {
  "another-text": "다른 글이어서 이전 글에서 고친 내용은 적용하지 않습니다. 같은 문서라면 ‘실행 취소’로 되살리세요.",
  "settings-changed": "서버 설정이나 키가 바뀌어 결과를 새로 만듭니다. 고친 내용은 그대로입니다. 다시 확인하고 승인하세요.",
};

const STEPS = { reading: "문서를 읽는 중", matches: "추가한 값을 찾는 중", preview: "결과를 만드는 중", approved: "파일을 만드는 중" };

export function describeWork({ step, progress }) {
  const { done, total } = progress ?? {};
  if (progress?.step === "pictures") return `그림 ${count(done)}장을 읽음`;
  if (progress?.step === "pages") return `쪽 그림 ${done}/${total}`;
  if (progress?.step === "characters" && total) return `${Math.floor((100 * done) / total)}% 검사함`;
  return `${STEPS[step]}…`;
}
