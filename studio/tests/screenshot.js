// Makes the README's picture. Build `quip` first.
import { join } from "node:path";
import { checkout, Desk, launch, playTheSnub, stepTo } from "./harness.js";

const [browser, desk] = [await launch(), new Desk()];
try {
  desk.copy("bar");
  const page = await desk.open(browser, ["bar"], { viewport: { width: 1360, height: 820 } });
  const line = await playTheSnub(page);
  await stepTo(page, "Greta!");
  await line.click();
  await page.locator(".verdict").first().waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(checkout, "docs/studio.png") });
} finally {
  await desk.close();
  await browser.close();
}
