// Calls to the server. Paths are relative, so the page also works under a proxy's prefix.

const REASONS = {
  401: "올바른 API 키가 필요합니다.",
  403: "권한이 없습니다.",
  413: "글이 너무 깁니다.",
  503: "서버가 지금 처리할 수 없습니다.",
};

/** The answer's JSON. Anything else throws, with a reason to show. */
export async function call(path, { key, body, signal }) {
  if (!/^[!-~]*$/.test(key)) throw new Error(REASONS[401]);
  const headers = { "Content-Type": "application/json" };
  if (key) headers.Authorization = `Bearer ${key}`;
  const request = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(path, { ...request, headers, signal }).catch(() => {
    throw new Error("서버에 연결할 수 없습니다.");
  });
  if (!response.ok) throw new Error(REASONS[response.status] ?? `서버 오류(${response.status})입니다.`);
  return response.json();
}
