import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { commandOf } from "./project.js";

/** The headless shell is first, as it opens a page with far less work. */
const COMMANDS = [
  "chromium-headless-shell",
  "chromium",
  "chromium-browser",
  "google-chrome",
  "google-chrome-stable",
  "chrome",
];

const HOW_TO_INSTALL = `The browser tests need Chromium or Chrome, and none could be found or installed.
  Debian: sudo apt-get install chromium-headless-shell
  Others: install Google Chrome, or run npx playwright install --with-deps chromium
If you have one already, set CHROME_PATH to its executable.`;

/** @returns {string[]} */
function usualPlaces() {
  const { PATH = "", PROGRAMFILES, LOCALAPPDATA, "PROGRAMFILES(X86)": programsX86 } = process.env;
  const suffix = process.platform === "win32" ? ".exe" : "";
  const onPath = PATH.split(path.delimiter).filter(Boolean);
  return [
    ...COMMANDS.flatMap((name) => onPath.map((folder) => path.join(folder, name + suffix))),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/opt/google/chrome/chrome",
    "/snap/bin/chromium",
    ...[PROGRAMFILES, programsX86, LOCALAPPDATA].flatMap((folder) =>
      folder
        ? ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"].map(
            (file) => path.join(folder, file),
          )
        : [],
    ),
  ];
}

/**
 * Ubuntu's `chromium-browser` can be a stub that only asks for a snap. Windows' opens a window.
 * @param {string} file
 * @returns {boolean}
 */
function works(file) {
  if (!existsSync(file)) return false;
  return process.platform === "win32" || spawnSync(file, ["--version"]).status === 0;
}

/** @returns {Promise<string | undefined>} */
export async function findChromium() {
  const chosen = process.env.CHROME_PATH;
  if (chosen && !existsSync(chosen)) throw new Error(`CHROME_PATH names no file: ${chosen}`);
  const { chromium } = await import("@playwright/test");
  return chosen || [...usualPlaces(), chromium.executablePath()].find(works);
}

/** @returns {Promise<string>} */
export async function ensureChromium() {
  /** @type {[string, string[]][]} */
  const installers = [[process.execPath, [commandOf("playwright"), "install", "chromium"]]];
  if (process.getuid?.() === 0 && existsSync("/usr/bin/apt-get")) {
    const either = "apt-get install -y chromium-headless-shell || apt-get install -y chromium";
    installers.unshift(["sh", ["-c", `apt-get update && (${either})`]]);
  }
  let found = await findChromium();
  for (const [command, args] of installers) {
    if (found) break;
    console.log("Installing Chromium...");
    spawnSync(command, args, { stdio: "inherit", timeout: 10 * 60_000 });
    found = await findChromium();
  }
  if (!found) throw new Error(HOW_TO_INSTALL);
  return found;
}
