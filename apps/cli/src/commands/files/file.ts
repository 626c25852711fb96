import { Progress } from '../../output/progress.js';
import { clientOf } from '../../system/system.js';
import { followFile, type FollowOptions } from './follow-file.js';

export default async function file(options: FollowOptions & { cancel?: boolean }, id: string): Promise<void> {
  const { files } = await clientOf(options);
  await followFile(options, files, await (options.cancel ? files.cancel(id) : files.get(id)), new Progress());
}
