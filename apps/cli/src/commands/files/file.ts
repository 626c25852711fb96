import {} from '../../output/print.js';
import { requireStack } from '../../system/system.js';
import { followFile, type FollowOptions } from './follow-file.js';
import { Progress } from '../../output/progress.js';

export default async function file(options: FollowOptions & { cancel?: boolean }, id: string): Promise<void> {
  const { files } = (await requireStack(options)).client(options.as);
  await followFile(options, files, await (options.cancel ? files.cancel(id) : files.get(id)), new Progress());
}
