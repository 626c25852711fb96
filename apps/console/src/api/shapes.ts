/** The parts of the process API's answers that the console reads. */
export interface List<Item> extends Total {
  data: Item[];
}

export interface Total {
  total: number;
  totalIsLowerBound?: boolean;
}

export interface Variable {
  name: string;
  value: unknown;
}

export type Values = Record<string, unknown>;

export function valuesOf(variables: Variable[]): Values {
  return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
}

export function variablesOf(values: Values): Variable[] {
  return Object.entries(values).map(([name, value]) => ({ name, value }));
}

/** What a task has in the inbox too. */
export interface TaskHead {
  id: string;
  name: string | null;
  taskDefinitionKey: string;
  processInstanceId: string;
  review: boolean;
  assignee: string | null;
  createTime: string;
  dueDate: string | null;
  candidateUsers: string[];
  candidateGroups: string[];
  excludedUsers: string[];
}

export interface Task extends TaskHead {
  description: string | null;
  delegationState: 'pending' | 'resolved' | null;
  rootProcessInstanceId: string;
  processInstanceBusinessKey: string | null;
  processDefinitionId: string;
  processDefinitionKey: string;
  variables: Variable[];
}

/** A form-js schema. */
export interface FormSchema {
  type?: string;
  key?: string;
  action?: string;
  components?: FormSchema[];
}

/** A task with all that it takes to work on it. */
export interface OpenTask extends Task {
  form: FormSchema | null;
  whyNot: { code: string; message: string } | null;
  mayContribute: boolean;
  fields: string[] | null;
  decisions: string[];
}

export interface Vote {
  taskId: string;
  taskName: string | null;
  subject: string;
  decision: string;
  reason: string | null;
  ticked: string[];
  at: string;
}

export interface Case {
  processInstanceId: string;
  processDefinitionId: string;
  businessKey: string;
  model: string;
  state: 'open' | 'decided' | 'withdrawn';
  initiator: string | null;
  requiredPeople: number;
  createdAt: string;
  dueAt: string | null;
  endedAt: string | null;
  facts: Values;
  votes: Vote[];
  tasks: OpenTask[];
  outcome: string | null;
  withdrawal: { reason: string; at: string } | null;
  saga: { status: string; reason: string | null; endedAt: string } | null;
  effect: { state: 'pending' | 'counted' | 'too-late' | 'not-counted'; explanation: string } | null;
}

export interface Activity {
  activityId: string;
  activityName: string | null;
  activityType: string;
  endTime: string | null;
  /** Set if it was interrupted. */
  deleteReason: string | null;
}
