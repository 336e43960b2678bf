const DOUBLE_CLICK = 500;

let count = 0;
let repeats = false;
let last = { button: null as Element | null, words: "", at: 0 };

function note(event: Event) {
  const button =
    event.type === "click" && event.target instanceof Element ? event.target.closest("button") : null;
  const words = button?.textContent ?? "";
  repeats =
    event instanceof MouseEvent &&
    (event.detail > 1 ||
      (button !== null &&
        button === last.button &&
        words === last.words &&
        event.timeStamp - last.at < DOUBLE_CLICK));
  last = { button, words, at: event.timeStamp };
  if (!repeats) count++;
}

for (const type of ["click", "keydown", "change", "drop"]) addEventListener(type, note, { capture: true });

/** Numbers the things that the user does. A double click is one. */
export const currentGesture = () => count;

/** Whether the click that is being handled is the second of a double click. */
export const isSecondClick = () => repeats;
