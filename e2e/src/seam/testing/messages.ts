export const OFFICERS = ['officer-1', 'officer-2'];

/** The same content, to be sealed under a new message id. */
export const anew = (envelope: object) => ({ ...envelope, messageId: undefined });

export const withdrawal = (correlationId: string) => ({
  correlationId,
  step: 'check',
  body: { $case: 'processWithdrawn', value: { reason: 'Not wanted.' } },
});

export const request = (correlationId: string, model = 'risk-review') => ({
  correlationId,
  step: 'check',
  body: {
    $case: 'processRequested',
    value: {
      model,
      factsJson: '{}',
      initiator: 'client',
      requiredPeople: 1,
      outcomes: ['approve', 'reject'],
    },
  },
});
