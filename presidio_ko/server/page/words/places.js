// A piece's place in its file, such as ["sheet", 1, "cell", "B3"], in Korean.

const NAMES = {
  page: (n) => `${n}쪽`,
  line: (n) => `${n}줄`,
  row: (n) => `${n}행`,
  column: (n) => `${n}열`,
  paragraph: (n) => `문단 ${n}`,
  section: (n) => `구역 ${n}`,
  sheet: (n) => `시트 ${n}`,
  slide: (n) => `슬라이드 ${n}`,
  cell: (name) => `${name} 셀`,
  annotation: (n) => `주석 ${n}`,
  bookmark: (n) => `책갈피 ${n}`,
  attachment: (n) => `첨부 ${n}`,
  member: (n) => `압축 안 파일 ${n}`,
  message: (n) => `메일 ${n}`,
  picture: (n) => `그림 ${n}`,
  "embedded file": (n) => `안에 든 파일 ${n}`,
  part: partName,
};

const PARTS = [
  [/^(\d+)$/, "메일의 부분 $1"],
  [/^name$/, "파일 이름"],
  [/^ocr$/, "그림 속 글자"],
  [/notesSlide(\d+)/, "발표자 노트 $1"],
  [/slides\/slide(\d+)/, "슬라이드 $1"],
  [/word\/document|section\d|^body/i, "본문"],
  [/word\/header/, "머리글"],
  [/footer/, "바닥글"],
  [/footnotes|endnotes/, "각주·미주"],
  [/comment/i, "메모"],
  [/properties|docProps|content\.hpf|summary/i, "문서 속성"],
  [/\.rels$/, "링크"],
];

function partName(part) {
  const known = PARTS.find(([pattern]) => pattern.test(part));
  return known ? known[1].replace("$1", part.match(known[0])[1]) : "문서 내부 정보";
}

const pairOf = (label) => label.split(/ (?=\d+$)/);

function named({ within = [], place }) {
  const pairs = within.map(pairOf);
  for (let at = 0; at < place.length; at += 2) pairs.push([place[at], String(place[at + 1])]);
  return pairs;
}

const joined = (pairs) => pairs.map(([kind, value]) => NAMES[kind]?.(value) ?? `${kind} ${value}`).join(" · ");

/** A file within another, which the server calls "attachment 1, member 3". */
export const withinName = (labels) => joined(labels.split(", ").map(pairOf));

/** Where the character at `offset` of `piece` is. */
export function placeOf(piece, offset) {
  const pairs = named(piece);
  const last = pairs.at(-1);
  if (piece.running && last) last[1] = Number(last[1]) + piece.text.slice(0, offset).split(/\r\n|\r|\n/).length - 1;
  return joined(pairs);
}

/** The `row` that a piece shares with its neighbours in a table, and its own `cell` in that row. */
export function rowOf(piece) {
  const pairs = named(piece);
  const [kind, value] = pairs.at(-1) ?? [];
  const outer = pairs.slice(0, -1);
  if (kind === "column") return { row: joined(outer), cell: `${value}열` };
  if (kind === "cell") return { row: joined([...outer, ["row", value.replace(/\D/g, "")]]), cell: value };
  return { row: joined(piece.running && outer.length ? outer : pairs) };
}
