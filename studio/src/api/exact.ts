import { Digits } from "@/features/editor/draft/flow";

/** A number that JavaScript would round. It is shown, and sent back, with the digits that it had. */
export class ExactNumber extends Digits {
  toJSON() {
    return JSON.rawJSON(this.text);
  }
}

const LONG = /[:,[]\s*(-?\d[\d.]{15,})(?![\d.eE])/g;

/** The server's own figures are doubles: of 17 digits at most, and with an exponent from 1e7 on. */
function isRounded(source: string) {
  const digits = source.replace(/\D/g, "").replace(/^0+/, "");
  const bare = source.includes(".") ? source.replace(/\.?0+$/, "") : source;
  return (
    !/[eE]/.test(source) &&
    (digits.length > 17 || (digits.length > 15 && Math.abs(Number(source)) >= 1e7)) &&
    String(Number(source)) !== bare
  );
}

/** Like `JSON.parse`, but with an {@link ExactNumber} wherever a value of the data needs one. */
export function parseAnswer(text: string): unknown {
  if (![...text.matchAll(LONG)].some(([, source = ""]) => isRounded(source))) return JSON.parse(text);
  return JSON.parse(text, (_key, value: unknown, { source }: { source: string } = { source: "" }) =>
    typeof value === "number" && isRounded(source) ? new ExactNumber(source) : value,
  );
}
