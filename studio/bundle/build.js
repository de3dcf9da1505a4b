// Bundles the page's libraries, and gathers their licences. The results are committed, so that installing needs no Node.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["bundle/libraries.js"],
  outfile: "page/vendor/libraries.js",
  bundle: true,
  minify: true,
  format: "esm",
  legalComments: "none",
  banner: { js: "// Made by `npm run bundle`. The licences are in NOTICES.txt." },
  metafile: true,
});

const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
const notices = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return `${name} ${version}\n\n${readFileSync(join(folder, licence), "utf8").trim()}\n`;
});
writeFileSync("page/vendor/NOTICES.txt", ["The studio's page includes these libraries.\n", ...notices].join(`\n${"-".repeat(80)}\n\n`));
