import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser, type BrowserContextOptions } from "playwright-core";
import { afterAll, beforeAll } from "vitest";

let browser: Browser;

function findChromium(): string {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)));
  const path = process.env.CHROMIUM ?? candidates.find((candidate) => existsSync(candidate));
  if (!path) throw new Error("Chromium is not on the PATH: install it, or set CHROMIUM to its path");
  return path;
}

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findChromium() });
});
afterAll(() => browser?.close());

/** The `complaints` are the page's requests and console messages. */
export async function openPage(html: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  const complaints: string[] = [];
  page.on("request", (request) => complaints.push(`request for ${request.url()}`));
  page.on("console", (message) => complaints.push(message.text()));
  await page.setContent(html);
  return { page, complaints };
}

export function brightness(color: string): number {
  const [red, green, blue] = color.match(/\d+/g)!.map(Number);
  return (red + green + blue) / 3 / 255;
}
