import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import axe from 'axe-core';
import type { Browser, Locator, Page } from 'playwright-core';

const WCAG_AA = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];

/** One person's browser, with the console open in it. */
export class ConsoleTab {
  /** Uncaught errors, breaches of the content security policy, and requests that left the machine. */
  readonly faults: string[] = [];

  private constructor(
    readonly page: Page,
    private readonly consoleUrl: string,
  ) {
    page.setDefaultTimeout(20_000);
    page.on('pageerror', (error) => this.faults.push(error.message));
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) this.faults.push(message.text());
    });
    page.on('request', (request) => {
      if (new URL(request.url()).hostname !== new URL(consoleUrl).hostname) this.faults.push(request.url());
    });
  }

  static async open(browser: Browser, consoleUrl: string, path: string): Promise<ConsoleTab> {
    // With no transitions, colours are never measured halfway through a change.
    const page = await browser.newPage({ viewport: { width: 1366, height: 860 }, reducedMotion: 'reduce' });
    const tab = new ConsoleTab(page, consoleUrl);
    await tab.visit(path);
    return tab;
  }

  async visit(path: string): Promise<void> {
    await this.page.goto(this.consoleUrl + path);
  }

  async signIn(user: string): Promise<void> {
    await this.button('Sign in').click();
    await this.button(user).click();
    await this.button(`Signed in as ${user}`).waitFor();
  }

  async signOut(): Promise<void> {
    await this.page.getByRole('button', { name: 'Signed in as' }).click();
    await this.page.getByRole('menuitem', { name: 'Sign out' }).click();
    await this.button('Sign in').waitFor();
  }

  /** Stands in for the hours that it takes the provider's tokens to expire. */
  async alterTokens(change: object): Promise<void> {
    await this.page.evaluate(`{
      const key = Object.keys(sessionStorage).find((name) => name.startsWith('oidc.user:'));
      sessionStorage[key] = JSON.stringify({ ...JSON.parse(sessionStorage[key]), ...${JSON.stringify(change)} });
    }`);
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  panel(name: string | RegExp): Locator {
    return this.page.getByRole('region', { name });
  }

  row(businessKey: string): Locator {
    return this.page.getByRole('row').filter({ has: this.page.getByText(businessKey, { exact: true }) });
  }

  heading(): Promise<string> {
    return this.page.getByRole('heading', { level: 1 }).innerText();
  }

  /** Presses the button, and gives the file that the browser saves. */
  async download(button: string): Promise<{ name: string; text: string }> {
    const [saved] = await Promise.all([this.page.waitForEvent('download'), this.button(button).click()]);
    return { name: saved.suggestedFilename(), text: await readFile(await saved.path(), 'utf8') };
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  get reason(): Locator {
    return this.page.getByRole('textbox', { name: 'Reason' });
  }

  /** Follows a link of the navigation. */
  async goTo(section: string): Promise<void> {
    const sections = this.page.getByRole('navigation', { name: 'Sections' });
    await sections.getByRole('link', { name: section, exact: true }).click();
  }

  async openFromInbox(businessKey: string): Promise<void> {
    await this.goTo('Inbox');
    await this.row(businessKey).getByRole('link').click();
  }

  async decide(decision: 'Approve' | 'Reject' | 'Block', reason: string): Promise<void> {
    await this.page.getByRole('radio', { name: new RegExp(`^${decision}`) }).check();
    await this.reason.fill(reason);
    await this.button('Submit decision').click();
    await this.panel(/^Decisions/)
      .getByText(reason)
      .waitFor();
  }

  /** Waits for the notice with this title, and gives all that it says. */
  notice(title: string): Promise<string> {
    const named = (role: 'status' | 'alert') => this.page.getByRole(role, { name: title, exact: true });
    return named('status').or(named('alert')).innerText();
  }

  /**
   * Runs axe on a light laptop and on a dark tablet, where nothing may be wider than the window. If
   * COUNTERSIGN_TEST_SCREENSHOTS names a folder, both are also saved there under `name`.
   */
  async expectAccessible(name?: string): Promise<void> {
    await this.page.evaluate(axe.source);
    const grounds = new Set();
    for (const [colorScheme, width] of [
      ['dark', 768],
      ['light', 1366],
    ] as const) {
      await this.page.setViewportSize({ width, height: 860 });
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`html[data-mantine-color-scheme="${colorScheme}"]`).waitFor();
      // Some colours fade into the new scheme, and axe would measure them half-way.
      await this.page.evaluate(
        'document.getAnimations().filter((one) => one instanceof CSSTransition).forEach((one) => one.finish())',
      );
      const folder = process.env.COUNTERSIGN_TEST_SCREENSHOTS;
      if (folder && name) {
        await this.page.evaluate('scrollTo(0, 0)');
        await this.page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`), fullPage: true });
      }
      const violations = await this.page.evaluate<axe.Result[]>(
        `axe.run(${JSON.stringify({ runOnly: WCAG_AA, resultTypes: ['violations'] })}).then((all) => all.violations)`,
      );
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${colorScheme}, ${id}: ${node.html}`),
      );
      expect(found).toEqual([]);
      expect(await this.page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
      grounds.add(await this.page.evaluate('getComputedStyle(document.body).backgroundColor'));
    }
    // A theme that has lost its colours has no contrast for axe to fault.
    expect(grounds.size).toBe(2);
  }
}
