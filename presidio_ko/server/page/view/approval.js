// What the reviewer must know before approving, the approval itself, and the download.

import { leftVisible } from "../state/findings.js";
import { count, describeWarning } from "../words/messages.js";
import { $, confirmed, download, element, fill, say, whenChanged } from "./dom.js";

/** Beside the result. The question before approval lists them all. */
const NOTED_ITEMS = 3;
const NOT_RESTORED_AS_FILES = /\.(pdf|hwp|png|jpe?g|jfif|tiff?)$/i;

export function approvalBar(desk) {
  $("approve").onclick = async () => {
    const review = desk.current;
    const { preview } = review;
    const sections = cautions(review, desk.setup).map(({ title, items }) =>
      element("section", {}, element("h3", {}, title), fill(element("ul"), items.map((item) => element("li", {}, item)))),
    );
    const agrees = !sections.length || (await confirmed("이대로 승인할까요?", "확인하고 승인", ...sections));
    if (agrees && review.preview === preview) review.approve();
  };
  $("download").onclick = () => {
    download(desk.current.approved.file, fileName(desk.current));
    desk.current.markDownloaded();
  };

  const showNotes = whenChanged((review, preview, _, setup) => {
    const brief = ({ title, items }) => {
      const more = items.length > NOTED_ITEMS ? ` 외 ${count(items.length - NOTED_ITEMS)}개` : "";
      return element("li", { className: "bad" }, `${title}: ${items.slice(0, NOTED_ITEMS).join(" / ")}${more}`);
    };
    const restoring = preview ? aboutRestoring(review, setup).map((note) => element("li", {}, note)) : [];
    fill($("notes"), [...(preview ? cautions(review, setup).map(brief) : []), ...restoring]);
  });
  const focusDownload = whenChanged((approved) => {
    // The approve button was disabled under the focus, which a keyboard would have to find again.
    if (approved && [document.body, $("approve")].includes(document.activeElement)) $("download").focus();
  });

  return () => {
    const review = desk.current;
    showNotes(review, review.preview, review.approved, desk.setup);
    $("approve").disabled = !review.canApprove;
    $("download").disabled = !review.approved;
    const prompt = review.canApprove ? "남은 개인정보가 없는지 확인하세요." : "";
    say($("approval"), review.approved ? `승인함: ${fileName(review)}` : prompt);
    $("approval").classList.toggle("good", Boolean(review.approved));
    focusDownload(review.approved);
  };
}

function cautions({ reading, findings, preview, approved, policy }, setup) {
  const visible = leftVisible(reading.pieces, findings.spots, preview.edits);
  const values = (byPolicy) =>
    Array.from(
      Map.groupBy(visible.filter((spot) => spot.byPolicy === byPolicy), (spot) => spot.value),
      ([value, spots]) => `${value} (${setup.entities[spots[0].type][0]} ${count(spots.length)}곳)`,
    );
  const warnings = new Set([...reading.warnings, ...preview.warnings, ...(approved?.warnings ?? [])]);
  const keyless = `공용 보관 구역 ‘${setup.tenant}’에 저장되어, 다른 구역의 키로는 되돌릴 수 없습니다. 되돌려야 한다면 먼저 API 키를 입력하세요.`;
  return [
    { title: "그대로 보이는 값", items: values(false) },
    { title: "이 방식이 남기는 값", items: values(true) },
    { title: "읽지 않았거나 달라지는 부분", items: [...warnings].map(describeWarning) },
    { title: "API 키 없음", items: policy.stores && !setup.key ? [keyless] : [] },
  ].filter((caution) => caution.items.length);
}

function aboutRestoring({ preview: { edits }, reading, corrections }, { entities, tenant }) {
  const labels = (restorable) => [
    ...new Set(edits.filter((edit) => edit.restorable === restorable).map((edit) => entities[edit.entity_type][0])),
  ];
  const kept = labels(true);
  const lost = [...labels(false), ...(corrections.boxes.length ? ["상자로 가린 곳"] : [])];
  const asText = NOT_RESTORED_AS_FILES.test(reading.suffix) ? " 이 형식은 파일째 되돌릴 수 없고, 바뀐 값을 글로 붙여 넣어야 합니다." : "";
  return [
    lost.length && `영영 되돌릴 수 없는 값: ${lost.join(", ")}`,
    kept.length && `되돌릴 수 있는 값: ${kept.join(", ")}. 승인하면 보관 구역 ‘${tenant}’의 키로만 풀 수 있게 암호화됩니다.${asText}`,
  ].filter(Boolean);
}

/** The original's name, unless it holds a value that the document hides. */
function fileName({ reading: { stem, suffix }, findings }) {
  const bare = (text) => text.normalize("NFC").replace(/[\s._-]/g, "").toLowerCase();
  const name = bare(stem);
  const isTelling = findings.groups.some((group) => group.visible < Math.max(group.spots.length, 1) && name.includes(bare(group.value)));
  return `${stem && !isTelling ? stem : "문서"}_비식별${suffix}`;
}
