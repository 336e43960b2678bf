import { useState } from "react";
import { ApiFailure } from "@/api/client";
import { Checkbox } from "./Field";
import { sentence } from "./format";

/** How the server ends a refusal that the user may overrule. */
const OFFER = /[;\s]+to ([^;\n]+), add --force\b/;

const wordsOf = ({ message, problems: [first] }: ApiFailure) =>
  first?.fix?.includes("--force") ? `${first.message}; ${first.fix}` : message;

/** Turns a refusal that force would overcome into a box to tick, which `box` shows. */
export function useConsent() {
  const [deed, setDeed] = useState<string>();
  const [force, setForce] = useState(false);

  async function attempt<T>(call: (force: boolean) => Promise<T>): Promise<T> {
    try {
      return await call(force);
    } catch (failure) {
      const offer = failure instanceof ApiFailure ? OFFER.exec(wordsOf(failure)) : null;
      if (!offer) throw failure;
      setDeed(offer[1]);
      throw new Error(offer.input.replaceAll(new RegExp(OFFER, "g"), ""), { cause: failure });
    }
  }

  const box = deed && (
    <Checkbox label={sentence(deed)} checked={force} onChange={({ target }) => setForce(target.checked)} />
  );
  const withdraw = () => {
    setDeed(undefined);
    setForce(false);
  };
  return { attempt, box, withdraw };
}
