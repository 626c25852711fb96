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
  candidateUsers: string[];
  candidateGroups: string[];
  /** The elements whose people may not do this one. */
  differentFrom: string[];
  assignee: string | null;
  claimedAt: number | null;
  owner: string | null;
  delegation: 'pending' | 'resolved' | null;
}>;
