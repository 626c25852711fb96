import { spawnCli } from '@countersign/harness';
import { DEMO_ACCOUNTS } from '@countersign/local-stack';
import { expect, test } from '@jest/globals';

const { bakery, mill } = DEMO_ACCOUNTS;

export default function operations(shared) {
  const { json, query } = shared;

  test.each([[['statement', bakery.id]], [['events', '--after', '0']]])(
    '%j ends quietly when its reader has gone',
    async (args) => {
      const { child, ended } = spawnCli([...args, '--data', shared.stack.folder]);
      child.stdout.destroy();
      expect(await ended).toMatchObject({ code: 141, stderr: '' });
    },
  );

  test('demo uses the stack that is up', async () => {
    const { code, payments } = await json('demo');
    expect(code).toBe(0);
    expect(payments).toMatchObject({
      settled: { status: 'settled' },
      unwound: { reason: 'AM14' },
      reviewed: { status: 'settled' },
    });
    const [review] = (await shared.stack.client('auditor').listCases(payments.reviewed.correlationId)).data;
    expect(review.votes.map((vote) => vote.subject)).toEqual(['officer-1', 'officer-2']);
    const { data } = await shared.stack.client('auditor').listTasks({ size: 100 });
    expect(data.map((task) => task.processDefinitionKey)).toEqual(
      expect.arrayContaining(['sanctions-review', 'risk-review', 'return-review', 'release-review', 'loan']),
    );
  });

  test('reconcile names an account whose position has been tampered with', async () => {
    const shift = (minor) =>
      query(`UPDATE position_keeping.account SET booked = booked + ${minor} WHERE id = '${mill.id}'`);
    await shift(1);
    const broken = await shared.stack.cli('reconcile').finally(() => shift(-1));
    expect(broken).toMatchObject({ code: 1, stdout: expect.stringContaining(mill.id) });
    expect(await json('reconcile')).toMatchObject({ code: 0, whole: true, breaks: [] });
  });
}
