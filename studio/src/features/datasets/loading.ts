import { api, http, unwrap } from "@/api/client";

/** Loading under a name that is taken would replace that dataset, which may be another project's. */
export async function requireFree(name: string) {
  if ((await unwrap(http.GET("/api/datasets"))).some((dataset) => dataset.name === name)) {
    throw new Error(
      `There is a dataset called ${name} already. Choose another name, or replace it from its page.`,
    );
  }
}

/** The dataset that a dialog replaces, or null if it makes a new one. */
export function useReplaced(name: string | undefined) {
  const params = { path: { name: name ?? "" } };
  const { data } = api.useQuery("get", "/api/datasets/{name}", { params }, { enabled: name !== undefined });
  return name === undefined ? null : data;
}
