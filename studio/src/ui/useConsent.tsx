import { useState } from "react";
import { Checkbox } from "./Field";
import { sentence } from "./format";

/** How the server ends a refusal that the user may overrule. */
const OFFER = /[;\s]+to ([^;\n]+), add --force\b/;

/** Turns a refusal that force would overcome into a box to tick, which `box` shows. */
export function useConsent() {
  const [deed, setDeed] = useState<string>();
  const [force, setForce] = useState(false);

  async function attempt<T>(call: (force: boolean) => Promise<T>): Promise<T> {
    try {
      return await call(force);
    } catch (failure) {
      const offer = failure instanceof Error ? OFFER.exec(failure.message) : null;
      if (!offer) throw failure;
      setDeed(offer[1]);
      throw new Error(offer.input.replaceAll(new RegExp(OFFER, "g"), ""), { cause: failure });
    }
  }

  const box = deed && (
    <Checkbox label={sentence(deed)} checked={force} onChange={({ target }) => setForce(target.checked)} />
  );
  return { attempt, box };
}
