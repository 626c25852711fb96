import { DEMO_ACCOUNTS, WATCHLISTED_CREDITOR } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import { afterAll, afterEach, beforeAll, describe, expect } from '@jest/globals';
import { chromium, type Browser } from 'playwright-core';
import { STACK_START_MS, TestStack, type TestStackOptions } from '../../testing/test-stack.js';
import { ConsoleTab } from './console-tab.js';

export interface Desk {
  /** There once the tests run. */
  readonly stack: TestStack;
  /** Opens the console in a new browser, and signs in if given a user. */
  open: (user?: string, path?: string, consoleUrl?: string) => Promise<ConsoleTab>;
  /** Sends a payment that goes to review, by default for a sanctions hit, and gives the path of its case. */
  hold: (correlationId: string, payment?: object) => Promise<string>;
  /** Waits for a saga's first case, and gives its path. */
  caseOf: (correlationId: string) => Promise<string>;
  /** Decides the payment's open task through the API. */
  vote: (user: string, correlationId: string, decision: string) => Promise<void>;
}

/** A suite with a whole stack and Chromium. A test fails if any of its tabs had a fault. */
export function describeConsole(name: string, suite: (desk: Desk) => void, options?: TestStackOptions): void {
  const executablePath = process.env.COUNTERSIGN_TEST_CHROMIUM;
  (executablePath ? describe : describe.skip)(name, () => {
    let stack: TestStack, browser: Browser;
    const tabs: ConsoleTab[] = [];
    const stops: (() => Promise<void>)[] = [];

    beforeAll(async () => {
      stack = await TestStack.start(options);
      stops.push(() => stack.remove());
      browser = await chromium.launch({ executablePath });
      stops.push(() => browser.close());
    }, STACK_START_MS);

    afterEach(async () => {
      const used = tabs.splice(0);
      await Promise.all(used.map((tab) => tab.page.close()));
      expect(used.flatMap((tab) => tab.faults)).toEqual([]);
    });

    afterAll(async () => {
      for (const stop of stops.reverse()) await stop();
    });

    const caseOf = (correlationId: string) =>
      eventually(async () => {
        const [review] = (await stack.client('auditor').listCases(correlationId)).data;
        if (!review) throw new Error(`${correlationId} has no case.`);
        return `/cases/${review.processInstanceId}`;
      });

    suite({
      get stack() {
        return stack;
      },
      async open(user, path = '/', consoleUrl = stack.urls.console) {
        const tab = await ConsoleTab.open(browser, consoleUrl, path);
        tabs.push(tab);
        if (user) await tab.signIn(user);
        return tab;
      },
      async hold(correlationId, payment = {}) {
        await stack.client('client').pay({
          correlationId,
          debtorAccount: DEMO_ACCOUNTS.bakery.id,
          amount: { value: '1250.50', currency: 'EUR' },
          ...WATCHLISTED_CREDITOR,
          ...payment,
        });
        return caseOf(correlationId);
      },
      caseOf,
      async vote(user, correlationId, decision) {
        const officer = stack.client(user);
        const [task] = (await officer.listTasks({ processInstanceBusinessKey: correlationId })).data;
        if (!task) throw new Error(`${correlationId} has no open task.`);
        await officer.completeTask(task.id, { decision, reason: `The view of ${user}` });
      },
    });
  });
}
