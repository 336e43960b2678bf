import { pathIn, useProject } from "@/shell/project";

/** Gives the address of the trace of a flow's source record, output or reject. */
export function useTraceAddress(flow: string) {
  const page = pathIn(useProject(), "flows", flow, "trace");
  return (origin: string) => `${page}?${new URLSearchParams({ origin })}`;
}
