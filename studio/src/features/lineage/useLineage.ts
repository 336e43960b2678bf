import { api } from "@/api/client";
import { useProject } from "@/shell/project";

export const useLineage = () =>
  api.useQuery("get", "/api/projects/{name}/lineage", { params: { path: { name: useProject() } } });
