import type { Page } from "@playwright/test";
import { expect, test as base, unique } from "./studio";

/** A flow between topics of its own, as others would change it through the API. */
function flowOf(page: Page) {
  const name = unique("flow");
  const address = `/api/flows/${name}`;
  const body = (steps: string, more = "") =>
    `source: {topic: ${name}.in, format: json}\nsteps: [${steps}]\ntargets: [{topic: ${name}.out}]\n${more}`;
  const status = async () => (await page.request.get(`${address}/status`)).json();
  return {
    name,
    address,
    body,
    status,
    input: `${name}.in`,
    output: `${name}.out`,
    open: (tab = "") => page.goto(`/projects/default/flows/${name}/${tab}`),
    reaches: (wanted: Record<string, unknown>) =>
      expect.poll(status, { timeout: 90_000, intervals: [300] }).toMatchObject(wanted),
    async publish(steps: string, more = "") {
      const data = `name: ${name}\n${body(steps, more)}`;
      await expect(
        await page.request.put(address, { data, headers: { "Content-Type": "application/yaml" } }),
      ).toBeOK();
    },
  };
}

export const test = base.extend<{ flow: ReturnType<typeof flowOf> }>({
  flow: async ({ page }, run) => {
    const flow = flowOf(page);
    await run(flow);
    await page.request.delete(flow.address, { params: { force: true } });
  },
});

export async function loadDataset(page: Page, name: string, text: string) {
  const params = { file: `${name}.csv` };
  await expect(await page.request.put(`/api/datasets/${name}`, { params, data: Buffer.from(text) })).toBeOK();
}
