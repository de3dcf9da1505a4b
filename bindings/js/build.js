// Builds the C interface as WebAssembly, and puts it beside the compiled TypeScript. `npm pack` runs this.
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";

const kept = process.env.QUIP_FEATURES ?? "minds,scripts,languages";
const features = process.env.QUIP_PACKS_ONLY ? ["--no-default-features", `--features=${kept}`] : [];
const build = ["rustc", "--locked", "--package", "quipwright-c", "--lib", "--crate-type", "cdylib", ...features];
const target = ["--profile", "wasm", "--target", "wasm32-unknown-unknown", "--message-format", "json-render-diagnostics"];
const messages = execFileSync("cargo", [...build, ...target], { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/** @type {string[]} */
const built = messages.trim().split("\n").flatMap((message) => JSON.parse(message).filenames ?? []);
const module = built.findLast((file) => file.endsWith(".wasm"));
if (!module) throw new Error("cargo built no WebAssembly module");
copyFileSync(module, "dist/quipwright.wasm");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../../${licence}`, `dist/${licence}`);

const bytes = readFileSync(module);
const [plain, gzip, brotli] = [bytes, gzipSync(bytes, { level: 9 }), brotliCompressSync(bytes)].map((form) => Math.round(form.length / 1000));
console.error(`quipwright.wasm: ${plain} KB, ${gzip} with gzip, ${brotli} with Brotli`);
