import { currentGesture } from "@/ui/gesture";

interface Sent {
  key: string;
  gesture: number;
  /** The address of the thing that it changes. */
  thing: string;
  /** Until the server has answered, nobody knows whether the change was made. */
  isAnswered: boolean;
}

const MOST_KEPT = 50;
const sent = new Map<string, Sent>();

// randomUUID is missing where the studio is served over plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

function contentOf(body: RequestInit["body"]) {
  if (body instanceof File) return [body.name, body.size, body.lastModified];
  return body == null || typeof body === "string" ? body : newKey();
}

/**
 * A request whose change the server makes once, however often it is sent. It has the key of an
 * equal one that came of the same gesture, or that has had no answer.
 */
export class KeyedRequest extends Request {
  private readonly change?: Sent;

  constructor(input: RequestInfo | URL, init?: RequestInit) {
    super(input, init);
    if (this.method === "GET") return;
    const gesture = currentGesture();
    const content = JSON.stringify([
      this.method,
      this.url,
      this.headers.get("If-Match"),
      contentOf(init?.body),
    ]);
    const equal = sent.get(content);
    const key = equal && (equal.gesture === gesture || !equal.isAnswered) ? equal.key : newKey();
    this.change = { key, gesture, thing: new URL(".", this.url).href, isAnswered: false };
    sent.delete(content);
    sent.set(content, this.change);
    for (const oldest of [...sent.keys()].slice(0, -MOST_KEPT)) sent.delete(oldest);
    this.headers.set("Idempotency-Key", key);
  }

  /** The user has seen how the thing stands, so whatever they ask of it next is meant anew. */
  noteAnswered() {
    for (const each of sent.values()) if (each.thing === this.change?.thing) each.isAnswered = true;
  }
}
