import { useMutation } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { http, type Schemas, unwrap } from "@/api/client";
import { useProject } from "@/shell/project";
import { Button, Dialog, formatAgo } from "@/ui";
import { useDrafts } from "../editor";
import { Changes, differ } from "../publish/Changes";

/** Opens a flow's text in the editor. A draft that says something else is neither lost nor taken for it. */
export function EditButton({
  name,
  text,
  primary,
}: {
  name: string;
  text: string | undefined;
  primary?: boolean;
}) {
  const project = useProject();
  const drafts = useDrafts();
  const [other, setOther] = useState<Schemas["Draft"] | null>(null);
  const flow = text ?? "";
  const opening = useMutation({
    mutationFn: async () => {
      const all = await unwrap(http.GET("/api/projects/{project}/drafts", { params: { path: { project } } }));
      const draft = all.find((each) => each.name === name);
      if (draft && differ(flow, draft.flow)) return setOther(draft);
      if (!draft) await drafts.create(name, { flow, extras: {} });
      await drafts.show(name);
    },
  });
  const resetting = useMutation({
    mutationFn: async ({ revision, extras }: Schemas["Draft"]) => {
      await http.PUT("/api/projects/{project}/drafts/{name}", {
        params: { path: { project, name } },
        body: { base: revision, flow, extras },
      });
      await drafts.show(name);
    },
  });
  return (
    <>
      <Button
        variant={primary ? "primary" : "default"}
        icon={Pencil}
        disabled={!text}
        busy={opening.isPending}
        onClick={() => opening.mutate()}
      >
        Edit the steps
      </Button>
      {other && (
        <Dialog
          title="Its draft differs from what runs"
          description={`The draft was last saved ${formatAgo(other.saved)}. Publishing it would make these changes.`}
          size="medium"
          onClose={() => setOther(null)}
          onSubmit={() => drafts.show(name)}
          actions={
            <>
              <Button busy={resetting.isPending} onClick={() => resetting.mutate(other)}>
                Drop them, and start from what runs
              </Button>
              <Button type="submit" variant="primary">
                Go on with the draft
              </Button>
            </>
          }
        >
          <Changes before={flow} after={other.flow} />
        </Dialog>
      )}
    </>
  );
}
