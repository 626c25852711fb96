import { Execution } from './execution.js';
import type { Run } from './run.js';
import type { Operation } from './state.js';
import { allPlanned, dropUndoPoints, renewUndoPoints, type UndoPoint } from './undo-points.js';

/**
 * Readies a run for a commit in mid-segment. Whatever is still planned goes into a job, so that the stored state is
 * whole even if nothing more is ever committed. A commit that fails half-way cannot be undone by a savepoint, so no
 * optional activity may absorb that: their undo points are taken off.
 */
export function markCheckpoint(run: Run, resume: Operation): { jobId: string; undoPoints: UndoPoint[] } {
  const holder = new Execution(run, resume.tokenId);
  const operations = [resume, ...allPlanned(run)];
  const { id } = holder.addJob({ kind: 'resume', elementId: holder.node.id, dueAt: holder.now, operations });
  return { jobId: id, undoPoints: dropUndoPoints(run) };
}

/** Goes on after the commit, within `undoPoints` again. Returns false if another command took the job away in between. */
export function passCheckpoint(
  run: Run,
  { tokenId }: Operation,
  jobId: string,
  undoPoints: UndoPoint[],
): boolean {
  const holder = new Execution(run, tokenId);
  if (!holder.alive || !holder.token.jobs?.some(({ id }) => id === jobId)) return false;
  holder.removeJobs(({ id }) => id === jobId);
  run.undoPoints.push(...undoPoints);
  renewUndoPoints(run);
  return true;
}
