import type { CommonOptions } from '../../options.js';
import { printResult } from '../../output/print.js';
import { requireLocalStack } from '../../system/system.js';

export default async function token(options: CommonOptions, user: string): Promise<void> {
  const bearer = await (await requireLocalStack(options)).token(user);
  printResult(options, { user, token: bearer }, bearer);
}
