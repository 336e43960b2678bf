import { useParams } from "react-router";

const KEY = "refinery.project";

/** The project in the address. */
export function useProject(): string {
  return useParams().project ?? lastProject();
}

/** An address in a project: `pathIn(project, "flows", name)`. */
export const pathIn = (project: string, ...parts: string[]) =>
  `/projects/${[project, ...parts].map(encodeURIComponent).join("/")}`;

export const lastProject = () => localStorage.getItem(KEY) ?? "default";

export const rememberProject = (project: string) => localStorage.setItem(KEY, project);
