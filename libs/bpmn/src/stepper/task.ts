import { LIMITS } from '../limits.js';
import { whyUnstorable } from './storable.js';

/** Never changed in place, so that a change can hold on to one. */
export type Task = Readonly<{
  id: string;
  name: string | null;
  description: string | null;
  category: string | null;
  formKey: string | null;
  priority: number;
  createdAt: number;
  dueAt: number | null;
  followUpAt: number | null;
  candidateUsers: string[];
  candidateGroups: string[];
  assignee: string | null;
  claimedAt: number | null;
  owner: string | null;
  delegation: 'pending' | 'resolved' | null;
}>;

const MAX_CANDIDATES = 1_000;

/** The task with each candidate once. Throws if it could not be stored. */
export function checkedTask(task: Task): Task {
  const [candidateUsers, candidateGroups] = [
    [...new Set(task.candidateUsers)],
    [...new Set(task.candidateGroups)],
  ];
  if (candidateUsers.length + candidateGroups.length > MAX_CANDIDATES) {
    throw new Error(`A task may have ${MAX_CANDIDATES} candidates.`);
  }
  const people = [task.assignee, task.owner, ...candidateUsers, ...candidateGroups];
  if (people.some((person) => person && person.length > LIMITS.nameCharacters)) {
    throw new Error(`The name of a user or a group may have ${LIMITS.nameCharacters} characters.`);
  }
  const flaw = whyUnstorable('task', { ...task });
  if (flaw) throw new Error(`A task ${flaw}.`);
  return { ...task, candidateUsers, candidateGroups };
}
