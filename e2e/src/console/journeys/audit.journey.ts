import { eventually } from '@countersign/testing';
import { expect, test } from '@jest/globals';

export default function audit(desk) {
  test('an auditor verifies the trail, follows an entry to its case, and exports it', async () => {
    await desk.hold('audited');
    for (const officer of ['officer-1', 'officer-2']) await desk.vote(officer, 'audited', 'approve');
    await eventually(async () =>
      expect((await desk.stack.client('client').getPayment('audited')).status).toBe('settled'),
    );

    const tab = await desk.open('auditor', '/audit');
    await tab.button('Verify now').click();
    await tab.notice('Task service: the trail is whole');
    await tab.notice('Payment service: the trail is whole');
    await tab.row('audited').first().waitFor();
    await tab.expectAccessible('audit');
    await tab.row('audited').first().getByRole('link').click();
    expect(await tab.panel('Who did what').innerText()).toMatch(
      /officer-1.*The view of officer-1.*officer-2.*The view of officer-2/s,
    );
    expect(await tab.panel('Journal entries').innerText()).toContain('1,250.50 EUR');
    await tab.expectAccessible('audit-case');

    expect(JSON.parse((await tab.download('Export')).text)).toMatchObject({
      payments: { timeline: { status: 'settled' } },
      tasks: { instances: [{ case: { outcome: 'approve' } }] },
    });
    await tab.visit('/audit/cases/no-such-case');
    await tab.page.getByText('You cannot open this case').waitFor();
  });
}
