import { type ComponentType, memo, useDeferredValue } from "react";
import { SessionContext, useEditor } from "./session";

/** A part of the editor that is drawn when there is time, so that the grid does not wait for it. */
export function unhurried(Part: ComponentType) {
  const Kept = memo(Part);
  return function Unhurried() {
    return (
      <SessionContext value={useDeferredValue(useEditor())}>
        <Kept />
      </SessionContext>
    );
  };
}
