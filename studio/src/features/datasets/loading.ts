import { http, unwrap } from "@/api/client";

/** Loading under a name that is taken would replace that dataset, which may be another project's. */
export async function requireFree(name: string) {
  if ((await unwrap(http.GET("/api/datasets"))).some((dataset) => dataset.name === name)) {
    throw new Error(
      `There is a dataset called ${name} already. Choose another name, or replace it from its page.`,
    );
  }
}
