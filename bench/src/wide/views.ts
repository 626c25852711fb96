import { glob, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DemoUser } from '@countersign/local-stack';
import { packageRoot } from '@countersign/runtime';
import { chromium, type Browser, type Page } from 'playwright-core';
import type { Fresh } from './fresh.js';
import { BUSY, any } from './store.js';
import { namesIn, timeAll, type Timing } from './timing.js';

const ROUNDS = { least: 2, most: 3, enoughMs: 1_000 };
const [ROW, DIAGRAM, FORM] = ['tbody tr', '.djs-shape', '.fjs-form'];

/** Who opens it, what it must show beyond its heading, and its address if that is not the route itself. */
type View = [DemoUser, string, ((fresh: Fresh) => string | Promise<string>)?];

const idsOf = (fresh: Fresh) => fresh.things[0].get('process');

const VIEWS: Record<string, View> = {
  '/ | team | payments | files | accounts | screening | screening/clearances | screening/hits | models': [
    'supervisor',
    ROW,
  ],
  'screening/try': ['supervisor', 'input'],
  'cases/:id': [
    'supervisor',
    DIAGRAM,
    async ({ store }) =>
      `cases/${(await store.bank.cases({ correlationId: any(store.hits.open) }))[0]?.processInstanceId ?? ''}`,
  ],
  'tasks/:id': [
    'supervisor',
    FORM,
    async ({ store }) => `tasks/${(await store.bank.openTask({ correlationId: any(store.errands) })).id}`,
  ],
  'processes/:id': [
    'supervisor',
    DIAGRAM,
    async (fresh) => `processes/${(await idsOf(fresh)).instance ?? ''}`,
  ],
  'payments/:id': [
    'supervisor',
    ROW,
    ({ store }) => `payments/${encodeURIComponent(any(store.settled).correlationId)}`,
  ],
  'files/:id': ['supervisor', ROW, ({ store }) => `files/${any(store.files)}`],
  'accounts/:id': ['supervisor', 'dl', () => `accounts/${BUSY}`],
  statement: ['supervisor', ROW, () => `statement?account=${BUSY}`],
  'risk-rules/:version?': ['supervisor', ROW, () => 'risk-rules'],
  'screening/lists/:source/:version': ['supervisor', 'h2', () => 'screening/lists/large/1'],
  questions: ['client', 'textarea'],
  'trial-balance | audit': ['auditor', ROW],
  'operations | operations/activity': ['auditor', 'h2'],
  'audit/cases/:id': [
    'auditor',
    'h2',
    ({ store }) => `audit/cases/${encodeURIComponent(any(store.hits.decided))}`,
  ],
  'start | models/changes': ['modeller', 'a'],
  'start/:key': ['modeller', FORM, () => 'start/tried'],
  'models/new': ['modeller', DIAGRAM],
  'models/:kind/:key': ['modeller', DIAGRAM, () => 'models/process/sanctions-review'],
  'models/:kind/:key/edit': ['modeller', DIAGRAM, () => 'models/process/sanctions-review/edit'],
  'models/changes/:id': ['modeller', 'h2', async (fresh) => `models/changes/${await fresh.proposal()}`],
  'models/changes/:id/edit': [
    'modeller',
    '[role=tab]',
    async (fresh) => `models/changes/${await fresh.proposal()}/edit`,
  ],
};

/** Each route of the console, as a whole page load by somebody who is signed in, until nothing on it is still loading. */
export async function timeViews(fresh: Fresh, executablePath: string): Promise<Timing> {
  await using browser = await chromium.launch({ executablePath });
  const origin = fresh.stack.urls.console;
  let current: { user: string; page: Page } | undefined;

  const trials = Object.entries(VIEWS).flatMap(([key, [user, content, address]]) =>
    namesIn(key).map((name) => ({
      ...name,
      async prepare() {
        if (current?.user !== user) {
          await current?.page.close();
          current = { user, page: await signedIn(browser, origin, user) };
        }
        const { page } = current;
        const url = new URL((await address?.(fresh)) ?? name.operation, origin).href;
        return async () => {
          await page.goto(url, { waitUntil: 'commit' });
          await page.waitForFunction(isShown(content));
        };
      },
    })),
  );
  return await timeAll(await routes(), trials, ROUNDS);
}

/** What could not be loaded has its place taken by an alert with an icon, and then the view never counts as shown. */
function isShown(content: string): string {
  const has = (selector: string) => `document.querySelector(${JSON.stringify(`main ${selector}`)})`;
  return `${has('h1')} && ${has(content)} && !${has(':is(.mantine-Skeleton-root, .tabler-icon-cloud-off, .tabler-icon-eye-off, .tabler-icon-map-off)')}`;
}

async function signedIn(browser: Browser, origin: string, user: string): Promise<Page> {
  // The console's policy forbids the script that watches the page.
  const page = await browser.newPage({ viewport: { width: 1366, height: 860 }, bypassCSP: true });
  page.setDefaultTimeout(15_000);
  await page.goto(origin);
  for (const name of ['Sign in', user]) await page.getByRole('button', { name, exact: true }).click();
  await page.getByRole('button', { name: 'Signed in as' }).waitFor();
  return page;
}

async function routes(): Promise<string[]> {
  const found: string[] = [];
  for await (const file of glob(join(packageRoot(), 'apps/console/src/*/area.ts')))
    for (const [, path = ''] of (await readFile(file, 'utf8')).matchAll(/\bpage\(\s*'([^']+)'/g))
      found.push(path);
  return found;
}
