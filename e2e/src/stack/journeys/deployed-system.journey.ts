import { runCli } from '@countersign/harness';
import { DEMO_ACCOUNTS } from '@countersign/local-stack';
import { describe, expect, test } from '@jest/globals';

const { bakery, mill } = DEMO_ACCOUNTS;

export default function deployedSystem(shared) {
  describe('a deployed system', () => {
    const at = (more) => ({
      COUNTERSIGN_PAYMENTS_URL: shared.stack.urls.payments,
      COUNTERSIGN_TASKS_URL: `${shared.stack.urls.tasks}/`,
      ...more,
    });
    const credentials = (secret) =>
      at({
        COUNTERSIGN_OIDC_ISSUER: shared.stack.urls.signIn,
        COUNTERSIGN_OIDC_CLIENT_ID: 'client',
        COUNTERSIGN_OIDC_CLIENT_SECRET: secret,
      });

    test('takes a payment by client credentials, and answers an auditor on both services by a token', async () => {
      const order = [
        '--from',
        bakery.id,
        '--to',
        mill.id,
        '--name',
        mill.name,
        '--amount',
        '1',
        '--id',
        'afar',
      ];
      const paid = await runCli(
        ['pay', ...order],
        credentials(shared.stack.access.secrets.clientSecret('client')),
      );
      expect(paid).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Payment afar .*\nWorkflow /) });

      const auditor = at({
        COUNTERSIGN_TOKEN: `${await shared.stack.token('auditor')}\n`,
        COUNTERSIGN_TEMPORAL_WEB_URL: 'https://temporal.example',
        COUNTERSIGN_TEMPORAL_NAMESPACE: 'bank',
      });
      const explained = await runCli(['explain', 'afar'], auditor);
      expect(explained.stdout).toContain('https://temporal.example/namespaces/bank/workflows/');
      expect(await runCli(['audit', 'verify'], auditor)).toMatchObject({ code: 0 });
      // The command's default user, who may pause, plays no part.
      expect((await runCli(['pause', '--reason', 'None'], auditor)).stderr).toContain('roles: operators');
    });

    test.each([
      ['one address', [], () => at({ COUNTERSIGN_TASKS_URL: '' }), 'COUNTERSIGN_TASKS_URL: is required'],
      ['no credentials', [], () => at(), 'needs COUNTERSIGN_TOKEN'],
      ['a wrong secret', [], () => credentials('wrong'), 'the id or the secret is wrong'],
      ['a demo user', ['--as', 'client'], () => at(), '--as is for a local stack'],
      ['a data folder', ['--data', 'demo'], () => at(), '--data is for a local stack'],
    ])('is not called with %s', async (_, args, env, cause) => {
      expect(await runCli(['events', ...args], env())).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(cause),
      });
    });
  });
}
