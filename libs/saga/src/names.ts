export const TASK_QUEUE = 'countersign';

/** Where the worker of a declared saga takes its steps from. */
export function taskQueueOf(saga: string): string {
  return `${TASK_QUEUE}/${saga}`;
}

export function workflowIdOf(saga: string, correlationId: string): string {
  return `${saga}/${correlationId}`;
}

/** Carries nothing: the workflow wakes and reads its row. Sending it by hand decides nothing. */
export const WAKE_SIGNAL = 'wake';

/** All of type Keyword. */
export const SEARCH_ATTRIBUTES = {
  correlationId: 'CorrelationId',
  status: 'SagaStatus',
  step: 'SagaStep',
  currency: 'Currency',
} as const;

/** How a saga ends when a step could not be reached. FF10 is ISO 20022's "technical issues at the bank's side". */
export const OUTAGE = { status: 'rejected', reason: 'FF10', retryable: true } as const;
