import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Button, Dialog, Field, Input } from "@/ui";

interface Props {
  title: string;
  description?: string;
  action: string;
  initial: string;
  onName: (name: string) => Promise<unknown>;
  onClose: () => void;
}

/** Asks for a draft's name, and shows why the server would not take it. */
export function NameDialog({ action, initial, onName, ...dialog }: Props) {
  const [name, setName] = useState(initial);
  const naming = useMutation({
    mutationFn: () => onName(name.trim()),
    onSuccess: dialog.onClose,
    meta: { inline: true },
  });
  const actions = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button type="submit" variant="primary" busy={naming.isPending} disabled={!name.trim()}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} actions={actions} onSubmit={naming.mutate}>
      <Field label="Name" error={naming.error?.message}>
        <Input value={name} onChange={({ target }) => setName(target.value)} />
      </Field>
    </Dialog>
  );
}
