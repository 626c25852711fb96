export interface Page<Item> {
  data: Item[];
  total: number;
  start: number;
  size: number;
}

export interface Task {
  id: string;
  name: string | null;
  assignee: string | null;
  taskDefinitionKey: string;
  processInstanceId: string;
  processDefinitionKey: string;
  /** For a review, the CorrelationID. */
  processInstanceBusinessKey: string | null;
  candidateGroups: string[];
  createTime: string;
  dueDate: string | null;
}

export interface ProcessInstance {
  id: string;
  businessKey: string | null;
  processDefinitionId: string;
  ended: boolean;
}

export interface Deployment {
  id: string;
  name: string;
  /** It does not run until a second person approves it. */
  awaitingApproval: boolean;
  /** It starts sagas, and each is rejected until a second person approves it, even if it runs already. */
  sagasAwaitApproval: boolean;
  /** What the linter found, by file. Only the answer to a new deployment has them. */
  warnings?: { field: string; message: string }[];
}

/** One review that a saga asked for. */
export interface Case {
  processInstanceId: string;
  businessKey: string;
  step: string;
  model: string;
  state: 'open' | 'decided' | 'withdrawn';
  facts: Record<string, unknown>;
  votes: { subject: string; decision: string; reason: string | null; at: string }[];
  tasks: Task[];
  outcome: string | null;
  withdrawal: { reason: string; at: string } | null;
  saga: { status: string; reason: string | null; endedAt: string } | null;
  effect: { state: 'pending' | 'counted' | 'too-late' | 'not-counted'; explanation: string } | null;
}
