// A long document is shown a screen at a time, and a PDF or a picture a page at a time.

const MOST_PIECES = 300;
const MOST_CHARACTERS = 20_000;

/** Each screen has the positions of its `pieces`, and the `page` that it shows, if any. */
export function screensOf({ pieces, pages }, spots) {
  const withSpots = new Set(spots.map((spot) => spot.piece));
  const screens = pages.map((_, index) => ({ page: index + 1, pieces: [] }));
  let open = null;
  pieces.forEach(({ text, place, within, markup }, position) => {
    if (!withSpots.has(position) && (markup || !text.trim())) return;
    if (pages.length && place[0] === "page" && !within) {
      screens[place[1] - 1].pieces.push(position);
      return;
    }
    if (!open || open.pieces.length >= MOST_PIECES || open.characters >= MOST_CHARACTERS) {
      screens.push((open = { pieces: [], characters: 0 }));
    }
    open.pieces.push(position);
    open.characters += text.length;
  });
  return screens.length ? screens : [{ pieces: [] }];
}
