import { about, durations, startSpan, traceContextOf } from '@countersign/telemetry';
import { status, type Metadata, type StatusObject } from '@grpc/grpc-js';
import { statusOf } from './status.js';

const served = durations('rpc', 'Unary gRPC calls that this process served.', ['method', 'code']);

/** The server's own fault, as opposed to the caller's. */
const FAULTS = [status.INTERNAL, status.UNAVAILABLE, status.UNIMPLEMENTED];

type Answer = (failure: Partial<StatusObject> | null, response?: unknown) => void;

/** Answers a unary call with what `work` gives or throws, times it, and gives it a span. */
export function answerObserved(
  method: string,
  { request, metadata }: { request: unknown; metadata: Metadata },
  answer: Answer,
  work: () => Promise<unknown>,
): void {
  const stopTimer = served.startTimer();
  const span = startSpan(method, {
    kind: 'server',
    parent: traceContextOf(metadata.get('traceparent')[0], metadata.get('tracestate')[0]),
  });
  const finish: Answer = (failure, response) => {
    answer(failure, response);
    const code = failure?.code ?? status.OK;
    stopTimer({ method, code: status[code] });
    span?.annotate({
      'rpc.system': 'grpc',
      'rpc.grpc.status_code': code,
      'countersign.correlation_id': about(request),
    });
    span?.end(FAULTS.includes(code) ? status[code] : undefined);
  };
  const run = () =>
    void work().then(
      (response) => finish(null, response),
      (error: unknown) => finish(statusOf(error, { method, correlationId: about(request) })),
    );
  if (span) span.within(run);
  else run();
}
