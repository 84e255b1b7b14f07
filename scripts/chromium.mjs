// Finds a browser for the console's tests and benchmark. The default export is Playwright's global setup.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import which from 'which';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** @returns {string | undefined} */
function findChromium() {
  const onPath = NAMES.map((name) => which.sync(name, { nothrow: true }) ?? '');
  return process.env.CHROMIUM_PATH ?? [...onPath, chromium.executablePath()].find(existsSync);
}

export const launchOptions = () => ({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });

export default function installChromium() {
  if (findChromium()) return;
  const canUseApt = process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true });
  const command = canUseApt
    ? 'apt-get update -qq && apt-get install -qq -y --no-install-recommends chromium fonts-liberation'
    : 'npx playwright install chromium';
  console.error(`Chromium is not on PATH, and CHROMIUM_PATH is not set. Running: ${command}`);
  execSync(command, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}
