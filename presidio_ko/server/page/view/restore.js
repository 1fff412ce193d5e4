// The mode that puts originals back.

import { count, describeFailure, describeWarning } from "../words/messages.js";
import { $, download, say } from "./dom.js";

export function restorePane(desk) {
  const { restoring } = desk;
  $("restore-text").oninput = () => restoring.clear();
  $("restore-go").onclick = () => restoring.restore($("restore-text").value);
  $("restore-open").onclick = () => $("restore-file").click();
  $("restore-file").onchange = () => {
    restoring.restore($("restore-file").files[0]);
    $("restore-file").value = "";
  };
  $("restore-clear").onclick = () => restoring.clear();
  $("restore-download").onclick = () => download(restoring.result.file, `되돌림_${restoring.result.name}`);

  return () => {
    const { working, failure, result } = restoring;
    const obstacle = obstacleOf(desk);
    $("restore-open").disabled = Boolean(obstacle);
    $("restore-go").disabled = Boolean(obstacle) || !$("restore-text").value.trim();
    $("restore-download").disabled = !result;
    $("restore-clear").disabled = !result && !working;
    say($("restore-clear"), working ? "취소" : "화면에서 지우기");
    say($("restored"), result ? (result.text ?? `${result.name} 파일을 내려받을 수 있습니다.`) : "");
    say($("restore-status"), obstacle || statusOf(restoring));
    $("restore-status").className = obstacle || failure || result?.warnings.length ? "bad" : "good";
  };
}

function obstacleOf({ isConnected, setup }) {
  if (isConnected && !setup.vault) return "이 서버에는 원래 값을 암호화해 두는 보관소가 없어 되돌릴 수 없습니다.";
  if (!isConnected || !setup.key) return "되돌릴 권한이 있는 API 키를 위에 입력하세요.";
  return setup.key.restore ? "" : "이 키에는 되돌릴 권한이 없습니다.";
}

function statusOf({ working, failure, result }) {
  if (failure) return `되돌리지 못했습니다. ${describeFailure(failure)}`;
  if (!result) return working ? "되돌리는 중…" : "";
  const outcome = result.restored ? `${count(result.restored)}곳을 되돌렸습니다.` : "되돌린 값이 없습니다.";
  return [outcome, ...result.warnings.map(describeWarning)].join(" ");
}
