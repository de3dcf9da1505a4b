// Serves some files and the installed package on loopback, and opens the first in headless Chromium.
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".wasm": "application/wasm" };
const PACKAGE = "/node_modules/quipwright/dist/";

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return paths.find((path) => existsSync(path));
}

export async function inBrowser(files, use) {
  const server = createServer(({ url }, response) => {
    const inPackage = url.startsWith(PACKAGE) && !url.includes("..") && existsSync(`.${url}`);
    const body = inPackage ? readFileSync(`.${url}`) : files[url.slice(1)];
    response.writeHead(body === undefined ? 404 : 200, { "content-type": TYPES[extname(url)] ?? "text/plain" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage();
    page.on("pageerror", (error) => console.error(error));
    await page.goto(`http://127.0.0.1:${server.address().port}/${Object.keys(files)[0]}`);
    return await use(page);
  } finally {
    await browser.close();
    server.close();
  }
}
