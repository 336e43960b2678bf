import { FileQuestion } from "lucide-react";
import type { ComponentProps } from "react";
import { ApiFailure } from "@/api/client";
import { Empty, LinkButton, Loaded, sentence } from "@/ui";
import { pathIn, useProject } from "./project";

/** Like {@link Loaded}, for the page of one thing, which a link may outlive. */
export function Found<T>({ section, ...loaded }: ComponentProps<typeof Loaded<T>> & { section: string }) {
  const project = useProject();
  const { error } = loaded.query;
  if (!(error instanceof ApiFailure && error.status === 404)) return <Loaded {...loaded} />;
  return (
    <Empty
      icon={FileQuestion}
      title="It is not here"
      action={<LinkButton to={pathIn(project, section)}>See all {section}</LinkButton>}
    >
      {sentence(error.message)}
    </Empty>
  );
}
