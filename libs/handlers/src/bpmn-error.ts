/** A business outcome. It goes to the nearest event that catches its code, and nothing is rolled back. */
export class BpmnError extends Error {
  override readonly name = 'BpmnError';

  constructor(
    readonly code: string,
    message = '',
  ) {
    super(message);
  }
}
