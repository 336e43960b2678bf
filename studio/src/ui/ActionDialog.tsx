import { useMutation } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Trouble } from "./Findings";

type Props<T> = Omit<ComponentProps<typeof Dialog>, "actions" | "onSubmit"> & {
  /** The main button's words. */
  action: string;
  danger?: boolean;
  ready?: boolean;
  run: () => Promise<T>;
  onDone?: (result: T) => unknown;
};

/** A dialog that has the server do one thing, and stays open to say why if it would not. */
export function ActionDialog<T>({
  action,
  danger,
  ready = true,
  run,
  onDone,
  children,
  ...dialog
}: Props<T>) {
  const doing = useMutation({
    mutationFn: run,
    onSuccess: (result) => {
      dialog.onClose();
      onDone?.(result);
    },
    meta: { inline: true },
  });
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
    <Dialog {...dialog} onClose={close} actions={actions} onSubmit={() => doing.mutate()}>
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
