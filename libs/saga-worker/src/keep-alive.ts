import { HEARTBEAT_MS } from '@countersign/saga';
import { Context } from '@temporalio/activity';

/** Sends the calling activity's heartbeats while `work` runs. The signal fires if Temporal has given the attempt up. */
export async function keepAlive<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const activity = Context.current();
  const beating = setInterval(() => activity.heartbeat(), HEARTBEAT_MS);
  try {
    return await work(activity.cancellationSignal);
  } finally {
    clearInterval(beating);
  }
}
