import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useNavigate } from "react-router";
import { pathIn } from "@/shell/project";
import { Button } from "@/ui";
import { type Job, runJob } from "./definition";

export function RunButton({ job, primary }: { job: Job; primary?: boolean }) {
  const { project, name } = job;
  const navigate = useNavigate();
  const start = useMutation({
    mutationFn: () => runJob(project, name, job),
    onSuccess: ({ number }) => navigate(`${pathIn(project, "jobs", name)}?run=${number}`),
  });
  return (
    <Button
      variant={primary ? "primary" : "default"}
      icon={Play}
      busy={start.isPending}
      onClick={() => start.mutate()}
    >
      Run now
    </Button>
  );
}
