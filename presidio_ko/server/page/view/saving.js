// Downloading the corrections of all open documents.

import { isEmpty } from "../state/corrections.js";
import { asGold, asPolicy } from "../state/exports.js";
import { $, confirmed, download, element } from "./dom.js";

export function savingBar(desk) {
  const corrected = () => desk.reviews.filter((review) => !isEmpty(review.corrections));
  // Only these have been looked at, and know where their added values are.
  const reviewed = () => desk.reviews.filter((review) => review.matches);

  async function save(about, name, content) {
    const warning = element("p", { className: "bad" }, "이 파일에는 가리기 전의 개인정보가 그대로 들어 있습니다. 원본 문서와 똑같이 보호하세요.");
    if (await confirmed("개인정보가 든 파일입니다", "내려받기", element("p", {}, about), warning)) download(content, name);
  }
  $("save-lists").onclick = () =>
    save(
      "열려 있는 문서에서 가리지 않기로 한 값과 직접 추가한 값의 목록입니다. 관리자가 서버 정책에 넣으면 다음 문서부터 자동으로 적용됩니다.",
      "corrections.yaml",
      asPolicy(corrected(), desk.current.policy.same_as),
    );
  $("save-gold").onclick = () =>
    save(
      `지금까지 살펴본 문서 ${reviewed().length}개의 원문과 검토 결과입니다. 관리자가 탐지 정확도를 재거나 탐지 모델을 학습시킬 때 정답으로 씁니다.`,
      "gold.jsonl",
      asGold(reviewed()),
    );

  return () => {
    $("save-lists").disabled = !corrected().length;
    $("save-gold").disabled = !desk.current.matches;
  };
}
