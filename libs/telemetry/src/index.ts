export { about } from './about.js';
export { counter, durations } from './metrics/instruments.js';
export { Metrics, ageInSeconds, gauges, type Gauges } from './metrics/metrics.js';
export {
  annotate,
  currentTrace,
  inThisTrace,
  isTracing,
  startSpan,
  traceContextOf,
  traced,
  type Span,
  type TraceContext,
} from './tracing/tracing.js';
