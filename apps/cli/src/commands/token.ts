import { printResult, type CommonOptions } from '../command.js';
import { requireLocalStack } from '../system.js';

export default async function token(options: CommonOptions, user: string): Promise<void> {
  const bearer = await (await requireLocalStack(options)).token(user);
  printResult(options, { user, token: bearer }, bearer);
}
