import { createContext, useContext } from "react";
import { type Session, SessionContext } from "../session";

/** What a step's form needs to know of the flow around it. */
type Surroundings = Pick<Session, "project" | "flow" | "inputView" | "pending" | "apply"> &
  Partial<Pick<Session, "selection" | "awaitRevision">>;

/** For a form outside the editor, such as that of a block on trial. */
export const SurroundingsContext = createContext<Surroundings | null>(null);

export function useSurroundings(): Surroundings {
  const editor = useContext(SessionContext);
  const surroundings = useContext(SurroundingsContext) ?? editor;
  if (!surroundings) throw new Error("A step's form belongs inside a flow.");
  return surroundings;
}
