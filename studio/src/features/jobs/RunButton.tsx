import { Play } from "lucide-react";
import { useNavigate } from "react-router";
import { api } from "@/api/client";
import { pathIn } from "@/shell/project";
import { Button } from "@/ui";
import { inProject, type Job } from "./definition";

export function RunButton({ job: { project, name }, primary }: { job: Job; primary?: boolean }) {
  const navigate = useNavigate();
  const start = api.useMutation("post", "/api/projects/{project}/jobs/{name}/runs", {
    onSuccess: ({ number }) => navigate(`${pathIn(project, "jobs", name)}?run=${number}`),
  });
  return (
    <Button
      variant={primary ? "primary" : "default"}
      icon={Play}
      busy={start.isPending}
      onClick={() => start.mutate(inProject(project, name))}
    >
      Run now
    </Button>
  );
}
