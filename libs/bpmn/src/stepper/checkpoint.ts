import { Execution } from './execution.js';
import { allPlanned, renewGuards, type Guard } from './guards.js';
import type { Run } from './run.js';
import type { Operation } from './state.js';

/**
 * Readies a run for a commit in mid-segment. Whatever is still planned goes into a job, so that the stored state is
 * whole even if nothing more is ever committed. Returns the job's id.
 */
export function markCheckpoint(run: Run, resume: Operation): string {
  const holder = new Execution(run, resume.tokenId);
  const operations = [resume, ...allPlanned(run)];
  return holder.addJob({ kind: 'resume', elementId: holder.node.id, dueAt: holder.now, operations }).id;
}

/** Goes on after the commit, within `guards` again. Returns false if another command took the job away in between. */
export function passCheckpoint(run: Run, { tokenId }: Operation, jobId: string, guards: Guard[]): boolean {
  const holder = new Execution(run, tokenId);
  if (!holder.alive || !holder.token.jobs?.some(({ id }) => id === jobId)) return false;
  holder.removeJobs(({ id }) => id === jobId);
  run.guards.push(...guards);
  renewGuards(run);
  return true;
}
