// Makes the README's picture. Build `quip` first.
import { join } from "node:path";
import { checkout, Fixture, launch, playTheSnub, stepTo } from "./harness.js";

const [browser, fixture] = [await launch(), new Fixture()];
try {
  fixture.copy("bar");
  const page = await fixture.open(browser, ["bar"], { viewport: { width: 1360, height: 820 } });
  const line = await playTheSnub(page);
  await stepTo(page, "Greta!");
  await line.click();
  await page.locator(".verdict").first().waitFor();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(checkout, "docs/studio.png") });
} finally {
  await fixture.close();
  await browser.close();
}
