import { printResult, requireStack, type CommonOptions } from '../command.js';

export default async function token(options: CommonOptions, user: string): Promise<void> {
  const bearer = await (await requireStack(options)).token(user);
  printResult(options, { user, token: bearer }, bearer);
}
