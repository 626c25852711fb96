import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DEMO_ACCOUNTS, WATCHLISTED_CREDITOR } from '@countersign/local-stack';
import { packageRoot } from '@countersign/runtime';
import { eventually } from '@countersign/testing';
import { describe, expect, test } from '@jest/globals';

const { bakery, mill, loanFunding } = DEMO_ACCOUNTS;

export default function payments(shared) {
  const { json } = shared;

  describe('pay', () => {
    const toMill = ['pay', '--from', bakery.id, '--to', mill.id, '--name', mill.name];
    /** A loaded machine may answer `processing` first, and a repeat is safe. */
    const payUntil = (expected, ...args) =>
      eventually(async () => expect(await json(...args)).toMatchObject(expected));

    test('settles a payment once, however often it is repeated', async () => {
      const booked = async () =>
        BigInt((await shared.stack.client('operator').getAccount(mill.id)).booked.value.replace('.', ''));
      const before = await booked();
      await payUntil({ code: 0, status: 'settled' }, ...toMill, '--amount', '7.05', '--id', 'once');
      expect(await json(...toMill, '--amount', '7.05', '--id', 'once')).toMatchObject({
        code: 0,
        replayed: true,
      });
      expect((await booked()) - before).toBe(705n);
    });

    test('fails, with the reason, when the payment is rejected', async () => {
      await payUntil(
        { code: 1, status: 'rejected', reason: 'AM04' },
        ...toMill,
        '--amount',
        '900000',
        '--id',
        'too-much',
      );
    });

    test('succeeds when the payment goes to review', async () => {
      const { creditorAccount, creditorName } = WATCHLISTED_CREDITOR;
      const args = [
        '--from',
        bakery.id,
        '--to',
        creditorAccount,
        '--name',
        creditorName,
        '--amount',
        '1',
        '--id',
        'hit',
      ];
      await payUntil({ code: 0, status: 'in_review' }, 'pay', ...args);
    });

    test.each([
      [['--amount', '1.005'], 'amount.value'],
      [['--amount', '1', '--currency', 'XYZ'], 'amount.currency'],
      [['--amount', '1', '--from', 'NO-SUCH'], '--from NO-SUCH'],
      [['--amount', '1', '--as', 'nobody'], 'no demo user'],
      [[], '--amount'],
    ])('refuses %j, naming %s', async (args, cause) => {
      const result = await shared.stack.cli(...toMill, ...args);
      expect(result).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(cause) });
      expect(result.stderr).not.toContain('may have been taken');
    });
  });

  describe('import', () => {
    test("pays the manual's example once, and writes its pain.002", async () => {
      const [example, report] = [
        join(packageRoot(), 'examples/payments.csv'),
        join(shared.stack.access.folder, 'report.xml'),
      ];
      const first = await json('import', example, '--report', report);
      expect(first).toMatchObject({ code: 0, status: 'completed', counts: { settled: 3 } });
      expect(await readFile(report, 'utf8')).toContain('<GrpSts>ACSC</GrpSts>');
      expect(await json('import', example)).toMatchObject({ code: 0, id: first.id, replayed: true });
      expect(await json('file', first.id)).toMatchObject({ code: 0, name: 'payments.csv' });
    });

    test('names the row of a rejected payment, and exits 1', async () => {
      const path = join(shared.stack.access.folder, 'not-mine.csv');
      await writeFile(path, `from,to,name,amount,currency\n${mill.id},${bakery.id},Bakery,1.00,EUR\n`);
      expect(await shared.stack.cli('import', path)).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/row 2 +AG01/),
      });
    });
  });

  test('statement prints one document in each format', async () => {
    const args = ['statement', loanFunding.id, '--from', '2020-01-01'];
    const [asJson, xml, csv] = await Promise.all([
      json(...args),
      shared.stack.cli(...args),
      shared.stack.cli(...args, '--format', 'csv'),
    ]);
    expect(asJson).toMatchObject({
      code: 0,
      closingBalance: { value: loanFunding.funds },
      items: [{ kind: 'deposit' }],
    });
    expect(xml.stdout).toMatch(/camt\.053\.001\.08[^]*<\/Document>\n$/);
    expect(csv.stdout).toContain(`closing balance,,${loanFunding.funds},`);
  });
}
