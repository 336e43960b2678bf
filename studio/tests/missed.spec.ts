import type { Schemas } from "../src/api/client";
import { test } from "./flows";
import { produce } from "./kafka";
import { expect } from "./studio";

test("tells of records that left the source unread", async ({ page, flow }) => {
  await produce(flow.input, { n: 1 });
  await flow.publish("");
  await flow.reaches({ counts: { out: 1, missed: 0 } });
  await flow.open();
  await expect(page.getByText("On their way")).toBeVisible();
  await expect(page.getByText("Missed", { exact: true })).toBeHidden();

  // kcat cannot delete records, so the count is put into the server's answer.
  await page.route(`**${flow.address}/status`, async (route) => {
    const status = (await (await route.fetch()).json()) as Schemas["FlowStatus"];
    await route.fulfill({ json: { ...status, counts: { ...status.counts, missed: 6916 } } });
  });
  await expect(page.getByText("Up to 6,916 records expired or were deleted")).toBeVisible();
  await expect(page.getByText("Missed", { exact: true })).toBeVisible();
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
