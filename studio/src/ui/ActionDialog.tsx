import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, useRef, useState } from "react";
import { basedOn, isStale } from "@/api/client";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Trouble } from "./Findings";

type Props<T> = Omit<ComponentProps<typeof Dialog>, "actions" | "onSubmit"> & {
  /** The main button's words. */
  action: string;
  danger?: boolean;
  ready?: boolean;
  /** The thing that it changes, or null for one that must not exist yet. */
  about?: { version: number | null } | null;
  /** The headers make the change hold only for the thing as it was when the dialog opened. */
  run: (headers: Record<string, string>) => Promise<T>;
  onDone?: (result: T) => unknown;
};

/** A dialog that has the server do one thing, and stays open to say why if it would not. */
export function ActionDialog<T>({
  action,
  danger,
  ready = true,
  about,
  run,
  onDone,
  children,
  ...dialog
}: Props<T>) {
  const [seen, setSeen] = useState(about);
  const basis = seen === undefined ? about : seen;
  // State reaches the button too late for a second click that is very fast.
  const isUnderway = useRef(false);
  const doing = useMutation({
    mutationFn: () => run(basis === undefined ? {} : basedOn(basis ?? undefined)),
    // The user has now been told that it moved on, and may decide again.
    onError: (error) => isStale(error) && setSeen(undefined),
    onSuccess: (result) => {
      dialog.onClose();
      onDone?.(result);
    },
    onSettled: () => void (isUnderway.current = false),
    meta: { inline: true },
  });
  function submit() {
    if (isUnderway.current) return;
    isUnderway.current = true;
    doing.mutate();
  }
  const close = () => doing.isPending || dialog.onClose();
  const actions = (
    <>
      <Button onClick={close} disabled={doing.isPending}>
        Cancel
      </Button>
      <Button type="submit" variant={danger ? "danger" : "primary"} disabled={!ready} busy={doing.isPending}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} onClose={close} actions={actions} onSubmit={submit}>
      {(children || doing.error) && (
        <>
          {doing.error && (
            <div key={doing.submittedAt} ref={reveal}>
              <Trouble error={doing.error} />
            </div>
          )}
          {children}
        </>
      )}
    </Dialog>
  );
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}
